package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.CorrespondenceRelation;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.http.HttpEntity;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.StringEntity;
import org.apache.http.entity.mime.MultipartEntityBuilder;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.riot.lang.LabelToNode;
import org.apache.jena.vocabulary.OWL2;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parses the review exports with MELT's parser and with Jena. */
class ReviewExportTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String APPLE = TestTrack.SOURCE_NAMESPACE + "AppleTree";
    private static RobintServer server;

    @BeforeAll
    static void startServer(@TempDir Path reviewDirectory) throws IOException {
        server = RobintServer.start("--reviews", reviewDirectory.toString());
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    private static byte[] sendRequest(String method, String path, HttpEntity body) throws IOException {
        URI uri = server.getEndpoint().resolve("/api/reviews" + path);
        try (CloseableHttpClient client = HttpClients.createDefault()) {
            return client.execute(RequestBuilder.create(method).setUri(uri).setEntity(body).build(), response -> {
                byte[] content = EntityUtils.toByteArray(response.getEntity());
                assertTrue(response.getStatusLine().getStatusCode() < 300, new String(content, UTF_8));
                return content;
            });
        }
    }

    private static JsonNode getJson(String path) throws IOException {
        return JSON.readTree(sendRequest("GET", path, null));
    }

    /** Creates a review of the test track, importing {@code alignment} unless null, and returns its path. */
    private static String createReview(byte[] alignment) throws Exception {
        MultipartEntityBuilder files = MultipartEntityBuilder.create();
        for (String side : new String[] {"source", "target"}) {
            files.addBinaryBody(side, new File(TestTrack.DIRECTORY, "orchard/" + side + ".rdf"));
        }
        if (alignment != null) {
            files.addBinaryBody("alignment", alignment, ContentType.DEFAULT_BINARY, "alignment");
        }
        String review = "/" + JSON.readTree(sendRequest("POST", "", files.build())).get("id").asText();
        while (!getJson(review + "/match").get("progress").isNull()) {
            Thread.sleep(50);
        }
        return review;
    }

    private static void postDecision(String review, String source, String target, String verdict) throws IOException {
        JsonNode decision = JSON.createObjectNode().put("source", source).put("target", target).put("verdict", verdict);
        sendRequest("POST", review + "/decisions",
                new StringEntity("[" + decision + "]", ContentType.APPLICATION_JSON));
    }

    /** Loads each export that MELT has a reader for, and checks it against the count that the page gives. */
    private static Alignment parseExports(String review) throws Exception {
        for (String format : new String[] {"owl", "skos"}) {
            Model model = ModelFactory.createDefaultModel();
            // Jena's usual labels for blank nodes need a newer commons-codec than MELT's HTTP client brings.
            RDFParser.source(new ByteArrayInputStream(sendRequest("GET", review + "/export/" + format, null)))
                    .lang(Lang.TURTLE)
                    .labelToNode(LabelToNode.createIncremental())
                    .parse(model.getGraph());
            assertEquals(getExportedCellCount(review, format),
                    model.listSubjectsWithProperty(OWL2.annotatedSource).toList().size());
        }
        Alignment parsed = AlignmentParser.parse(
                new ByteArrayInputStream(sendRequest("GET", review + "/export/xml", null)));
        assertEquals(getExportedCellCount(review, "xml"), parsed.size());
        return parsed;
    }

    private static int getExportedCellCount(String review, String format) throws IOException {
        JsonNode contents = getJson(review + "/export/" + format + "/contents");
        return contents.get("correspondences").asInt() + contents.get("denials").asInt();
    }

    @Test
    void decisionsSurviveExportAndImportInEachFormat() throws Exception {
        String review = createReview(null);
        Correspondence unrelatedPair = TestTrack.createUnrelatedPair(1);
        postDecision(review, unrelatedPair.getEntityOne(), unrelatedPair.getEntityTwo(), "accepted");
        postDecision(review, APPLE, TestTrack.TARGET_NAMESPACE + "C3", "rejected");
        Alignment exported = parseExports(review);
        Alignment expected = TestTrack.createEqualLabelPairs();
        expected.removeCorrespondencesSource(APPLE);
        expected.add(unrelatedPair);
        assertTrue(exported.containsAll(expected) && !exported.isSourceContained(APPLE), exported.toString());
        for (String format : new String[] {"sssom", "tsv", "skos"}) {
            Alignment reimported = parseExports(createReview(sendRequest("GET", review + "/export/" + format, null)));
            assertTrue(reimported.containsAll(exported) && reimported.size() == exported.size(),
                    format + ": " + reimported);
        }
    }

    @Test
    void importedMeltAlignmentKeepsRelationsAndExtensions() throws Exception {
        Alignment imported = TestTrack.createEqualLabelPairs();
        imported.add(APPLE, TestTrack.TARGET_NAMESPACE + "C3", 0.4, CorrespondenceRelation.SUBSUMED);
        imported.add(APPLE, TestTrack.TARGET_NAMESPACE + "C9", 0.9, CorrespondenceRelation.INCOMPAT);
        imported.forEach(cell -> cell.addAdditionalExplanation("lexical", "words & <tags>"));
        Alignment exported = parseExports(createReview(imported.serialize().getBytes(UTF_8)));
        assertEquals(imported.size(), exported.size());
        for (Correspondence cell : imported) {
            Correspondence exportedCell = exported.getCorrespondence(cell.getEntityOne(), cell.getEntityTwo(),
                    cell.getRelation());
            assertEquals(cell.getConfidence(), exportedCell.getConfidence());
            assertEquals(cell.getExtensions(), exportedCell.getExtensions());
        }
    }
}
