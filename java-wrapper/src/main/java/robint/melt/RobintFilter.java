package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_base.Filter;

/**
 * Rescores the input alignment's equivalences and keeps those that RobINT would choose among them.
 * It adds none. With {@code robint.threshold} 0 it returns them all, rescored.
 */
public class RobintFilter extends RobintJenaMatcher implements Filter {
    /** See {@link RobintMatcher#RobintMatcher()}. */
    public RobintFilter() {
        this(null);
    }

    public RobintFilter(RobintServer server) {
        super(server);
        with("robint.inputAlignment", "candidates");
    }
}
