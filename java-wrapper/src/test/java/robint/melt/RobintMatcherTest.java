package robint.melt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_base.ParameterConfigKeys;
import de.uni_mannheim.informatik.dws.melt.matching_base.typetransformer.GenericMatcherCaller;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class RobintMatcherTest {
    private static Alignment matchTestTrack(RobintMatcher matcher, Alignment input) throws IOException {
        return matcher.match(TestTrack.SOURCE, TestTrack.TARGET, input, null);
    }

    @Test
    void matcherLoadedByClassNamePreservesSpecialCharactersInIris() throws Exception {
        Alignment result = GenericMatcherCaller.runMatcher("robint.melt.RobintMatcher", TestTrack.SOURCE,
                TestTrack.TARGET)
                .getAlignment(Alignment.class);
        assertTrue(result.containsAll(TestTrack.createEqualLabelPairs()), result.toString());
    }

    @Test
    void alignReturnsFileWithSameCellsAsMatch() throws Exception {
        URL file = new RobintMatcher().align(TestTrack.SOURCE, TestTrack.TARGET);
        assertEquals(new HashSet<>(matchTestTrack(new RobintMatcher(), null)),
                new HashSet<>(AlignmentParser.parse(file)));
        Files.delete(Paths.get(file.toURI()));
    }

    @Test
    void viewScoresAreNumbers() throws Exception {
        List<Object> scores = new ArrayList<>();
        for (Correspondence cell : matchTestTrack(new RobintMatcher(), null)) {
            if (cell.getExtensions() != null) {
                scores.addAll(cell.getExtensions().values());
            }
        }
        assertFalse(scores.isEmpty());
        scores.forEach(score -> assertInstanceOf(Double.class, score));
    }

    @Test
    void inputExtensionsAreCopiedToResult() throws Exception {
        Correspondence seed = TestTrack.createUnrelatedPair(1);
        seed.setIdentifier("urn:cell:1");
        seed.addAdditionalConfidence("earlier", 0.25);
        Alignment input = new Alignment(Arrays.asList(seed));
        input.addExtensionValue("http://example.org/notes#by", "Pick & <Pack>");

        Alignment result = matchTestTrack(new RobintMatcher(), input);

        Correspondence resultCell = result.getCorrespondence(seed.getEntityOne(), seed.getEntityTwo(),
                seed.getRelation());
        assertEquals(0.25, resultCell.getAdditionalConfidence("earlier"));
        assertEquals("Pick & <Pack>", result.getExtensionValue("http://example.org/notes#by"));
        assertEquals(1, input.size());
    }

    @Test
    void stageParameterOverridesPipelineParameter() throws Exception {
        Properties pipeline = new Properties();
        pipeline.put(ParameterConfigKeys.MATCHING_CLASSES, false);
        pipeline.put("another.stage", new Object());
        RobintMatcher defaultMatcher = new RobintMatcher();
        RobintMatcher withClasses = new RobintMatcher().with(ParameterConfigKeys.MATCHING_CLASSES, true);

        assertTrue(Collections.disjoint(TestTrack.createEqualLabelPairs(),
                defaultMatcher.match(TestTrack.SOURCE, TestTrack.TARGET, null, pipeline)));
        assertTrue(withClasses.match(TestTrack.SOURCE, TestTrack.TARGET, null, pipeline).containsAll(
                TestTrack.createEqualLabelPairs()));
    }

    @Test
    void serverErrorMessageIsIncludedInException() {
        RobintMatcher matcher = new RobintMatcher().with("robint.effort", "尽力");
        String message = assertThrows(RobintException.class, () -> matchTestTrack(matcher, null)).getMessage();
        assertTrue(message.contains("400") && message.contains("unknown effort '尽力'"), message);
    }
}
