package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_data.LocalTrack;
import de.uni_mannheim.informatik.dws.melt.matching_data.Track;
import de.uni_mannheim.informatik.dws.melt.matching_eval.ExecutionResult;
import de.uni_mannheim.informatik.dws.melt.matching_eval.evaluator.EvaluatorCSV;
import de.uni_mannheim.informatik.dws.melt.matching_eval.evaluator.metric.cm.ConfusionMatrix;
import de.uni_mannheim.informatik.dws.melt.matching_eval.evaluator.metric.cm.ConfusionMatrixMetric;
import java.io.File;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MELT's executor and evaluator on local tracks. */
class EvaluationTest {
    @TempDir
    File tempDirectory;

    @Test
    void evaluatorCsvReportsALocalTrack() throws Exception {
        Track track = new LocalTrack("orchard", "1", TestTrack.DIRECTORY);
        new EvaluatorCSV(Benchmarks.runTrack(track, new RobintMatcher())).writeToDirectory(tempDirectory);

        File cube = new File(tempDirectory, "trackPerformanceCube.csv");
        try (CSVParser rows = CSVParser.parse(cube, UTF_8, CSVFormat.DEFAULT.withFirstRecordAsHeader())) {
            CSVRecord totals = rows.getRecords().stream().filter(
                    row -> row.get("Type").equals("ALL")).findFirst().get();
            assertTrue(Double.parseDouble(totals.get("Micro F1")) > 0.8, totals.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"conference", "anatomy"})
    void meltAndRobintEvaluateGiveEqualMetrics(String track) throws Exception {
        for (ExecutionResult result : Benchmarks.runTrack(Benchmarks.loadTrack(track), new RobintMatcher())) {
            ConfusionMatrix meltMetrics = new ConfusionMatrixMetric().compute(result);
            JSONObject robintMetrics = runRobintEvaluate(result);
            String name = result.getTestCase().getName();
            assertTrue(meltMetrics.getTruePositiveSize() > 0, name);
            assertEquals(meltMetrics.getTruePositiveSize(), robintMetrics.getInt("true_positives"), name);
            assertEquals(meltMetrics.getFalsePositiveSize(), robintMetrics.getInt("false_positives"), name);
            assertEquals(meltMetrics.getFalseNegativeSize(), robintMetrics.getInt("false_negatives"), name);
            assertEquals(meltMetrics.getF1measure(), robintMetrics.getDouble("f1"), 1e-9, name);
        }
    }

    private static JSONObject runRobintEvaluate(ExecutionResult result) throws Exception {
        Process process = new ProcessBuilder("robint", "evaluate", "--json",
                result.getOriginalSystemAlignment().toString(), result.getTestCase().getReference().toString()).start();
        String json = IOUtils.toString(process.getInputStream(), UTF_8);
        assertEquals(0, process.waitFor(), IOUtils.toString(process.getErrorStream(), UTF_8));
        return new JSONObject(json);
    }
}
