package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_base.IMatcher;
import de.uni_mannheim.informatik.dws.melt.matching_base.MatcherURL;
import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.TypeTransformerRegistry;
import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.basetransformers.URL2PropertiesTransformer;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentSerializer;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.util.Properties;
import org.xml.sax.SAXException;

/** RobINT as a MELT matcher. It sends the original files and needs no Jena. */
public class RobintMatcher extends MatcherURL implements IMatcher<URL, Alignment, Properties> {
    static {
        // MELT 3.2 does not register this itself, and so fails every test case that has parameters.
        TypeTransformerRegistry.addTransformer(new URL2PropertiesTransformer());
    }

    private final RobintServer server;
    private final Properties stageParameters = new Properties();

    /** Uses the server at the system property {@code robint.url}, or starts one on the first match. */
    public RobintMatcher() {
        this(null);
    }

    public RobintMatcher(RobintServer server) {
        this.server = server;
    }

    /** Sets a parameter, such as {@code robint.threshold}, for this stage alone. It overrides the pipeline's. */
    public RobintMatcher with(String key, Object value) {
        stageParameters.put(key, value);
        return this;
    }

    /** Returns a new alignment and modifies no argument. {@code inputAlignment} and {@code parameters} may be null. */
    @Override
    public Alignment match(URL source, URL target, Alignment inputAlignment, Properties parameters)
            throws IOException {
        Alignment input = inputAlignment == null ? new Alignment() : inputAlignment;
        Properties mergedParameters = new Properties();
        if (parameters != null) {
            mergedParameters.putAll(parameters);
        }
        mergedParameters.putAll(stageParameters);
        RobintServer selectedServer = server == null ? RobintServer.getShared() : server;
        Alignment result = MatchRequest.send(selectedServer.getEndpoint(), source, target, input, mergedParameters);
        Extensions.convertConfidencesToDouble(result);
        Extensions.copyFromInput(input, result);
        return result;
    }

    /** Returns a new temporary file, which MELT's executor deletes when the JVM ends. */
    @Override
    public URL match(URL source, URL target, URL inputAlignment) throws IOException, SAXException {
        Alignment input = inputAlignment == null ? null : AlignmentParser.parse(inputAlignment);
        Alignment result = match(source, target, input, null);
        File file = Files.createTempFile("robint-", ".rdf").toFile();
        AlignmentSerializer.serialize(result, file);
        return file.toURI().toURL();
    }
}
