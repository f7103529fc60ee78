package robint.melt;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;

/** A RobINT server: one that is running already, or one that this JVM starts and stops. */
public final class RobintServer implements Closeable {
    private static RobintServer sharedServer;

    private final URI endpoint;
    private final ServerProcess process;

    private RobintServer(URI endpoint, ServerProcess process) {
        this.endpoint = endpoint;
        this.process = process;
    }

    /** Uses a running server, such as {@code http://127.0.0.1:8080/match}, and never stops it. */
    public static RobintServer connect(URI endpoint) {
        return new RobintServer(endpoint, null);
    }

    /**
     * Starts {@code robint-server} on a free loopback port, with the given command-line options.
     * It stops on {@link #close()} or when the JVM ends. The system property {@code robint.command}
     * names the program where it is not on the PATH.
     */
    public static RobintServer start(String... options) throws IOException {
        ServerProcess process = new ServerProcess(System.getProperty("robint.command", "robint-server"), options);
        return new RobintServer(process.awaitEndpoint(), process);
    }

    /** The server at the system property {@code robint.url}, or else one started for the whole JVM. */
    static synchronized RobintServer getShared() throws IOException {
        String url = System.getProperty("robint.url");
        if (url != null) {
            return connect(URI.create(url));
        }
        if (sharedServer == null || !sharedServer.process.isAlive()) {
            sharedServer = start();
        }
        return sharedServer;
    }

    /** The URL that MELT's {@code MatcherHTTPCall} takes. */
    public URI getEndpoint() {
        return endpoint;
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.stop();
        }
    }
}
