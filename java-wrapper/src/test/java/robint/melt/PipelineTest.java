package robint.melt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.GenericMatcherCaller;
import de.uni_mannheim.informatik.dws.melt.matching_jena.MatcherYAAAJena;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.elementlevel.BaselineStringMatcher;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.filter.ConfidenceFilter;
import de.uni_mannheim.informatik.dws.melt.matching_jena_matchers.filter.extraction.MaxWeightBipartiteExtractor;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import java.util.HashSet;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private static Alignment runMatcher(Object matcher, Object input) throws Exception {
        return GenericMatcherCaller.runMatcher(matcher, TestTrack.SOURCE, TestTrack.TARGET, input)
                .getAlignment(Alignment.class);
    }

    @Test
    void jenaModelsAndFilesGiveEqualAlignments() throws Exception {
        assertEquals(new HashSet<>(runMatcher(new RobintMatcher(), null)),
                new HashSet<>(runMatcher(new RobintJenaMatcher(), null)));
    }

    @Test
    void confidenceFilterAppliesToRobintResult() throws Exception {
        Alignment unfiltered = runMatcher(new RobintMatcher(), null);
        double maxConfidence = unfiltered.stream().mapToDouble(Correspondence::getConfidence).max().getAsDouble();

        Alignment result = runMatcher(new Pipeline(new RobintJenaMatcher(), new ConfidenceFilter(maxConfidence)), null);

        assertEquals(unfiltered.stream().filter(cell -> cell.getConfidence() == maxConfidence).count(), result.size());
    }

    @Test
    void stringMatcherResultSeedsRobint() throws Exception {
        Alignment stringMatches = runMatcher(new BaselineStringMatcher(), null);
        Alignment result = runMatcher(new Pipeline(new BaselineStringMatcher(), new RobintJenaMatcher()), null);
        assertTrue(result.containsAll(stringMatches) && result.size() > stringMatches.size(), result.toString());
        // The step that MatcherPipelineSequential takes between stages of different types.
        assertEquals(new HashSet<>(result), new HashSet<>(runMatcher(new RobintMatcher(), stringMatches)));
    }

    @Test
    void extractorSelectsAmongRescoredCandidates() throws Exception {
        Alignment candidates = TestTrack.createEqualLabelPairs();
        candidates.add(TestTrack.SOURCE_NAMESPACE + "AppleTree", TestTrack.TARGET_NAMESPACE + "梨&%25");
        MatcherYAAAJena rescoreAll = new RobintFilter().with("robint.threshold", 0);
        assertEquals(new HashSet<>(candidates), new HashSet<>(runMatcher(rescoreAll, candidates)));

        Alignment result = runMatcher(new Pipeline(rescoreAll, new MaxWeightBipartiteExtractor()), candidates);

        assertEquals(new HashSet<>(TestTrack.createEqualLabelPairs()), new HashSet<>(result));
    }

    @Test
    void filterRemovesCandidatesAndAddsNone() throws Exception {
        Alignment candidates = TestTrack.createEqualLabelPairs();
        candidates.add(TestTrack.createUnrelatedPair(1));
        assertEquals(new HashSet<>(TestTrack.createEqualLabelPairs()),
                new HashSet<>(runMatcher(new RobintFilter(), candidates)));
        assertTrue(runMatcher(new RobintFilter(), new Alignment()).isEmpty());
    }
}
