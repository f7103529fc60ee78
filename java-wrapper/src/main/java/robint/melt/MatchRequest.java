package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.http.entity.ContentType.DEFAULT_BINARY;

import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentSerializer;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.net.URI;
import java.net.URL;
import java.util.Properties;
import org.apache.http.NoHttpResponseException;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.entity.mime.MultipartEntityBuilder;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.json.JSONObject;
import org.xml.sax.SAXException;

/**
 * One {@code POST /match}. MELT's own client drops the text of an error, and this one keeps it.
 * It uploads the files, so the server needs no access to any directory.
 */
final class MatchRequest {
    private static final CloseableHttpClient CLIENT = HttpClients.custom().disableAutomaticRetries()
            // The server may close an idle connection, and without retries that would fail a match.
            .setConnectionReuseStrategy((response, context) -> false).build();

    private MatchRequest() {}

    static Alignment send(URI endpoint, URL source, URL target, Alignment input, Properties parameters)
            throws IOException {
        try (InputStream sourceStream = source.openStream(); InputStream targetStream = target.openStream()) {
            HttpPost post = new HttpPost(endpoint);
            post.setEntity(MultipartEntityBuilder.create()
                    .addBinaryBody("source", sourceStream, DEFAULT_BINARY, getFileName(source))
                    .addBinaryBody("target", targetStream, DEFAULT_BINARY, getFileName(target))
                    .addBinaryBody("inputAlignment", toXml(input), DEFAULT_BINARY, "input.rdf")
                    .addBinaryBody("parameters", toJson(parameters), DEFAULT_BINARY, "parameters.json")
                    .build());
            return executeRequest(post);
        }
    }

    private static Alignment executeRequest(HttpPost post) throws IOException {
        try (CloseableHttpResponse response = CLIENT.execute(post)) {
            int status = response.getStatusLine().getStatusCode();
            if (status != 200) {
                String reason = EntityUtils.toString(response.getEntity(), UTF_8).trim();
                throw new RobintException("RobINT answered " + status + ": " + reason);
            }
            return AlignmentParser.parse(response.getEntity().getContent());
        } catch (SocketException | NoHttpResponseException e) {
            throw new RobintException("No answer from " + post.getURI() + " (" + e.getMessage() + "). Check"
                    + " that robint-server runs there and that the files fit its --max-upload.", e);
        } catch (SAXException e) {
            throw new RobintException(post.getURI() + " did not answer with an alignment.", e);
        }
    }

    private static String getFileName(URL document) {
        return new File(document.getPath()).getName();
    }

    /** Serializes the cells without extensions, because MELT writes broken XML for cell identifiers and some extensions. */
    private static byte[] toXml(Alignment input) {
        Alignment cellsOnly = new Alignment();
        for (Correspondence cell : input) {
            cellsOnly.add(cell.getEntityOne(), cell.getEntityTwo(), cell.getConfidence(), cell.getRelation());
        }
        return AlignmentSerializer.serialize(cellsOnly).getBytes(UTF_8);
    }

    /** Serializes only MELT's and RobINT's keys. Other stages may store secrets in {@code parameters}. */
    private static byte[] toJson(Properties parameters) {
        JSONObject json = new JSONObject();
        parameters.forEach((key, value) -> {
            String name = key.toString();
            if (name.startsWith("robint.") || name.startsWith("http://oaei.ontologymatching.org/")) {
                json.put(name, JSONObject.wrap(value));
            }
        });
        return json.toString().getBytes(UTF_8);
    }
}
