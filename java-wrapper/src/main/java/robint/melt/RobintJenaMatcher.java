package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_jena.MatcherYAAAJena;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.jena.ontology.OntModel;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFDataMgr;

/** RobINT as a stage of a Jena-typed pipeline. It sees the models as earlier stages left them. */
public class RobintJenaMatcher extends MatcherYAAAJena {
    private final RobintMatcher matcher;

    /** See {@link RobintMatcher#RobintMatcher()}. */
    public RobintJenaMatcher() {
        this(null);
    }

    public RobintJenaMatcher(RobintServer server) {
        matcher = new RobintMatcher(server);
    }

    /** See {@link RobintMatcher#with}. */
    public RobintJenaMatcher with(String key, Object value) {
        matcher.with(key, value);
        return this;
    }

    @Override
    public Alignment match(OntModel source, OntModel target, Alignment inputAlignment, Properties parameters)
            throws IOException {
        Path directory = Files.createTempDirectory("robint-");
        Path sourceFile = directory.resolve("source.nt");
        Path targetFile = directory.resolve("target.nt");
        try {
            return matcher.match(
                    writeModel(source, sourceFile), writeModel(target, targetFile), inputAlignment, parameters);
        } finally {
            Files.deleteIfExists(sourceFile);
            Files.deleteIfExists(targetFile);
            Files.delete(directory);
        }
    }

    /** Writes the asserted statements only, so that a model and its file give the same result. */
    private static URL writeModel(OntModel model, Path file) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            RDFDataMgr.write(out, model.getBaseModel(), Lang.NTRIPLES);
        }
        return file.toUri().toURL();
    }
}
