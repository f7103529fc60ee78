package robint.melt;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;

class RobintServerTest {
    @Test
    void closeStopsStartedServerButNotConnectedServer() throws Exception {
        URI endpoint;
        try (RobintServer started = RobintServer.start()) {
            endpoint = started.getEndpoint();
            RobintServer.connect(endpoint).close();
            try (Socket socket = new Socket(endpoint.getHost(), endpoint.getPort())) {
                assertTrue(socket.isConnected());
            }
        }
        RobintMatcher disconnectedMatcher = new RobintMatcher(RobintServer.connect(endpoint));
        String message = assertThrows(RobintException.class,
                () -> disconnectedMatcher.match(TestTrack.SOURCE, TestTrack.TARGET, null, null)).getMessage();
        assertTrue(message.contains("No answer from " + endpoint), message);
    }

    @Test
    void startFailureIncludesServerOutput() {
        String message = assertThrows(RobintException.class,
                () -> RobintServer.start("--device", "abacus")).getMessage();
        assertTrue(message.contains("invalid choice: 'abacus'"), message);
    }
}
