package robint.melt;

import java.io.IOException;

/** RobINT rejected or failed a match, or could not be started. The message includes the server's error. */
public class RobintException extends IOException {
    private static final long serialVersionUID = 1L;

    RobintException(String message) {
        super(message);
    }

    RobintException(String message, Throwable cause) {
        super(message, cause);
    }
}
