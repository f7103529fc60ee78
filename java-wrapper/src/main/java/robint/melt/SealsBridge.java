package robint.melt;

import de.uni_mannheim.informatik.dws.melt.matching_base.external.cli.MatcherCLIFromFile;
import java.net.URL;

/** The entry point of the SEALS package. It runs the line in {@code conf/external/external_command.txt}. */
public class SealsBridge extends MatcherCLIFromFile {
    @Override
    public URL match(URL source, URL target, URL inputAlignment, URL parameters) throws Exception {
        URL result = super.match(source, target, inputAlignment, parameters);
        // MELT ignores the exit status, and returns the input alignment when no result was printed.
        if (result == inputAlignment) {
            throw new RobintException("robint-melt gave no alignment. The log has its message.");
        }
        return result;
    }
}
