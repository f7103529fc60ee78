package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_base.ParameterConfigKeys;
import de.uni_mannheim.informatik.dws.melt.matching_base.external.cli.MatcherCLI;
import de.uni_mannheim.informatik.dws.melt.matching_base.external.http.MatcherHTTPCall;
import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.GenericMatcherCaller;
import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.basetransformers.Properties2URLTransformer;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.Properties;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A test case with seeds and parameters, through each of MELT's own callers and through the wrapper. */
class MeltClientTest {
    @TempDir
    Path tempDirectory;

    /** Creates a directory whose name needs escaping in a URL, with a seed and parameters as MELT writes them. */
    private URL[] createInputs(String parameterFormat) throws Exception {
        File directory = tempDirectory.resolve("a b&c").toFile();
        FileUtils.copyDirectory(new File(TestTrack.DIRECTORY, "orchard"), directory);
        Properties serializationOptions = new Properties();
        serializationOptions.put(ParameterConfigKeys.SERIALIZATION_FOLDER, directory.toString());
        serializationOptions.put(ParameterConfigKeys.DEFAULT_PARAMETERS_SERIALIZATION_FORMAT, parameterFormat);
        Properties parameters = new Properties();
        parameters.put(ParameterConfigKeys.MATCHING_DATA_PROPERTIES, false);
        parameters.put(ParameterConfigKeys.NON_MATCHING_INSTANCE_TYPES,
                Collections.singleton(TestTrack.SOURCE_NAMESPACE + "Tool"));
        File seeds = new File(directory, "seeds.rdf");
        new Alignment(Arrays.asList(TestTrack.createUnrelatedPair(1))).serialize(seeds);
        return new URL[] {
            new File(directory, "source.rdf").toURI().toURL(),
            new File(directory, "target.rdf").toURI().toURL(),
            seeds.toURI().toURL(),
            new Properties2URLTransformer().transform(parameters, serializationOptions)
        };
    }

    private static void assertMatchHonoursInputs(Object matcher, URL[] inputs) throws Exception {
        URL file = GenericMatcherCaller.runMatcher(matcher, inputs[0], inputs[1], inputs[2], inputs[3])
                .getAlignment(URL.class);
        Alignment result = AlignmentParser.parse(file);
        Files.delete(Paths.get(file.toURI()));
        assertTrue(result.containsAll(TestTrack.createEqualLabelPairs()), result.toString());
        assertTrue(result.contains(TestTrack.createUnrelatedPair(1)));
        assertFalse(result.isSourceContained(TestTrack.SOURCE_NAMESPACE + "height"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "yaml"})
    void multipartRequestHonoursSeedsAndParameters(String parameterFormat) throws Exception {
        assertMatchHonoursInputs(new MatcherHTTPCall(RobintServer.getShared().getEndpoint(), true),
                createInputs(parameterFormat));
    }

    @Test
    void urlRequestSucceedsWhileServerLoadsModel() throws Exception {
        try (RobintServer server = RobintServer.start("--allow-folder", tempDirectory.toString())) {
            assertMatchHonoursInputs(new MatcherHTTPCall(server.getEndpoint(), false), createInputs("json"));
        }
    }

    @Test
    void wrapperHonoursSeedsAndParameters() throws Exception {
        assertMatchHonoursInputs(new RobintMatcher(), createInputs("json"));
    }

    @Test
    void externalCommandHonoursSeedsAndParameters() throws Exception {
        Path commandFile = Paths.get("../src/seals/conf/external/external_command.txt");
        assertMatchHonoursInputs(new MatcherCLI() {
            @Override
            protected String getCommand() throws IOException {
                return new String(Files.readAllBytes(commandFile), UTF_8);
            }
        }, createInputs("json"));
    }
}
