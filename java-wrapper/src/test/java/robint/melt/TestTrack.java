package robint.melt;

import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Alignment;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.Correspondence;
import java.io.File;
import java.net.URL;

/** A small test track. Some of its IRIs contain "&", percent signs and Chinese. */
final class TestTrack {
    static final String SOURCE_NAMESPACE = "http://example.org/farm#";
    static final String TARGET_NAMESPACE = "http://example.org/market#";
    static final File DIRECTORY = new File("test-classes/track").getAbsoluteFile();
    static final URL SOURCE = TestTrack.class.getResource("/track/orchard/source.rdf");
    static final URL TARGET = TestTrack.class.getResource("/track/orchard/target.rdf");

    private TestTrack() {}

    /** The pairs whose labels are equal, which any version of the matcher must find. */
    static Alignment createEqualLabelPairs() {
        Alignment pairs = new Alignment();
        pairs.add(SOURCE_NAMESPACE + "AppleTree", TARGET_NAMESPACE + "C3");
        pairs.add(SOURCE_NAMESPACE + "Pick&Pack", TARGET_NAMESPACE + "C6%20a");
        pairs.add(SOURCE_NAMESPACE + "梨树", TARGET_NAMESPACE + "梨&%25");
        return pairs;
    }

    /** A pair that nothing in the graphs suggests. */
    static Correspondence createUnrelatedPair(double confidence) {
        return new Correspondence(SOURCE_NAMESPACE + "Weather", TARGET_NAMESPACE + "C9", confidence);
    }
}
