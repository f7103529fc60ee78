package robint.melt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import de.uni_mannheim.informatik.dws.melt.matching_data.LocalTrack;
import de.uni_mannheim.informatik.dws.melt.matching_data.Track;
import de.uni_mannheim.informatik.dws.melt.matching_eval.ExecutionResultSet;
import de.uni_mannheim.informatik.dws.melt.matching_eval.Executor;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.jena.ontology.OntDocumentManager;

/** The public benchmark data, which is kept outside the repository. */
final class Benchmarks {
    private Benchmarks() {}

    static File getTrackDirectory(String track) {
        String root = System.getenv().getOrDefault("ROBINT_BENCHMARKS", "../shared/benchmarks");
        Path directory = Paths.get(System.getProperty("basedir")).getParent().resolve(root).resolve(track);
        assumeTrue(Files.isDirectory(directory), "no benchmark data at " + directory + "; set ROBINT_BENCHMARKS");
        return directory.normalize().toFile();
    }

    static Track loadTrack(String name) {
        // Jena would otherwise download what an ontology imports.
        OntDocumentManager.getInstance().setProcessImports(false);
        return new LocalTrack(name, "1", getTrackDirectory(name));
    }

    /** Runs every case. MELT leaves a failed one out of the results, so they are counted. */
    static ExecutionResultSet runTrack(Track track, Object matcher) {
        ExecutionResultSet results = Executor.run(track, matcher, "matcher");
        assertEquals(track.getTestCases().size(), results.size());
        return results;
    }
}
