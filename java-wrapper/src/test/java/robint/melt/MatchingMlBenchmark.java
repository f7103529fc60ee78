package robint.melt;

import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_data.Track;
import de.uni_mannheim.informatik.dws.melt.matching_eval.evaluator.metric.cm.ConfusionMatrixMetric;
import de.uni_mannheim.informatik.dws.melt.matching_jena.MatcherYAAAJena;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.filter.ConfidenceFilter;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.filter.TopXFilter;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.filter.extraction.NaiveDescendingExtractor;
import de.uni_mannheim.informatik.dws.melt.matching_ml.python.PythonServer;
import de.uni_mannheim.informatik.dws.melt.matching_ml.python.VectorSpaceModelMatcher;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.jena.ontology.OntModel;
import org.apache.jena.ontology.OntResource;
import org.junit.jupiter.api.Test;

/**
 * On the conference track, matching-ml proposes each entity's ten nearest candidates and RobINT reranks
 * them. Run it with -Dtest=MatchingMlBenchmark -Dmelt.python=PYTHON, for a Python that has gensim.
 */
class MatchingMlBenchmark {
    @Test
    void measureF1BeforeAndAfterReranking() throws Exception {
        PythonServer.setPythonCommandBackup(System.getProperty("melt.python", "python"));
        Track track = Benchmarks.loadTrack("conference");
        CandidateGenerator candidates = new CandidateGenerator();
        double baselineF1 = 0;
        // The baseline gets the threshold that suits the references best, which favours it.
        for (int percent = 50; percent < 100; percent += 5) {
            baselineF1 = Math.max(baselineF1, computeMicroF1(track,
                    new Pipeline(candidates, new ConfidenceFilter(percent / 100.0), new NaiveDescendingExtractor())));
        }
        double rerankedF1 = computeMicroF1(track, new Pipeline(candidates, new RobintFilter()));
        assertTrue(baselineF1 > 0, "matching-ml scored nothing; see its log");
        System.out.printf("micro F1: matching-ml %.3f, reranked by RobINT %.3f%n", baselineF1, rerankedF1);
    }

    private static double computeMicroF1(Track track, Pipeline pipeline) {
        return new ConfusionMatrixMetric().getMicroAveragesForResults(
                Benchmarks.runTrack(track, pipeline)).getF1measure();
    }

    /** Computed once for each pair of ontologies, as matching-ml starts Python anew for every call. */
    static final class CandidateGenerator extends MatcherYAAAJena {
        private final Map<List<String>, Alignment> candidatesByPair = new HashMap<>();

        @Override
        public Alignment match(OntModel source, OntModel target, Alignment input, Properties parameters)
                throws Exception {
            List<String> pair = Arrays.asList(source.getNsPrefixURI(""), target.getNsPrefixURI(""));
            if (!candidatesByPair.containsKey(pair)) {
                Alignment allPairs = new Alignment();
                addCrossProduct(allPairs, source.listNamedClasses().toList(), target.listNamedClasses().toList());
                addCrossProduct(allPairs, source.listAllOntProperties().toList(),
                        target.listAllOntProperties().toList());
                Alignment scored = new VectorSpaceModelMatcher().match(source, target, allPairs, parameters);
                // Copied, because an Alignment's index does not follow changed confidences.
                candidatesByPair.put(pair,
                        new TopXFilter(10, TopXFilter.TopFilterMode.SOURCE, 0.01).filter(new Alignment(scored)));
            }
            return new Alignment(candidatesByPair.get(pair));
        }

        private static void addCrossProduct(Alignment allPairs, List<? extends OntResource> sources,
                List<? extends OntResource> targets) {
            sources.forEach(source -> targets.forEach(target -> allPairs.add(source.getURI(), target.getURI(), 0.0)));
        }
    }
}
