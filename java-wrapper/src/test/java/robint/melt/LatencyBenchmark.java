package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_data.Track;
import de.uni_mannheim.informatik.dws.melt.matching_eval.ExecutionResult;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Times the conference pairs through the wrapper, on a warm server. Run it with -Dtest=LatencyBenchmark. */
class LatencyBenchmark {
    @Test
    void measureMedianLatencyOnConference() throws Exception {
        Track track = Benchmarks.loadTrack("conference");
        Benchmarks.runTrack(track, new RobintMatcher());
        long[] nanoseconds = Benchmarks.runTrack(track, new RobintMatcher()).stream()
                .mapToLong(ExecutionResult::getRuntime).sorted().toArray();
        System.out.printf("Java wrapper under MELT's executor: median %.3f s, all %d pairs %.2f s%n",
                nanoseconds[nanoseconds.length / 2] / 1e9, nanoseconds.length, Arrays.stream(nanoseconds).sum() / 1e9);
    }
}
