package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@code robint-server} process that belongs to this JVM. */
final class ServerProcess {
    private static final Logger LOGGER = LoggerFactory.getLogger(RobintServer.class);
    private static final String LISTENING_PREFIX = "Listening on ";
    private static final int STOP_TIMEOUT_SECONDS = 15;

    private final Process process;
    private final BufferedReader output;

    ServerProcess(String program, String... options) throws IOException {
        // The pipe to its standard input closes however the JVM ends, so no server is orphaned.
        List<String> command = new ArrayList<>(Arrays.asList(program, "--port", "0", "--stop-on-eof"));
        command.addAll(Arrays.asList(options));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("PYTHONIOENCODING", "utf-8");
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new RobintException("Cannot run " + program + ". Install RobINT, then put robint-server"
                    + " on the PATH or name it in the system property robint.command.", e);
        }
        output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    /** Waits until the port is open. From then on the server's output goes to the log. */
    URI awaitEndpoint() throws IOException {
        StringBuilder startupOutput = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(LISTENING_PREFIX)) {
                Thread logThread = new Thread(() -> output.lines().forEach(LOGGER::info), "robint-server");
                logThread.setDaemon(true);
                logThread.start();
                return URI.create(line.substring(LISTENING_PREFIX.length()));
            }
            startupOutput.append('\n').append(line);
        }
        throw new RobintException("robint-server did not start:" + startupOutput);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void stop() throws IOException {
        process.getOutputStream().close();
        try {
            if (!process.waitFor(STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while robint-server was stopping.");
        }
    }
}
