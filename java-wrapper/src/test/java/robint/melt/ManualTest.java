package robint.melt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles each Java example of the manual, and runs it on a local track. */
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?public class (\\w+).*?)```", Pattern.DOTALL);

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(strings = {"melt.md", "oaei.md"})
    void examplesCompileAndEvaluateTrack(String page) throws Exception {
        Matcher example = EXAMPLE.matcher(Files.readString(Path.of("../../docs", page)));
        assertTrue(example.find(), page + " has no example");
        do {
            String name = example.group(2);
            Path source = Files.writeString(tempDirectory.resolve(name + ".java"), example.group(1));
            assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()), name);
            Path results = tempDirectory.resolve(name + "-results");
            String[] arguments = {
                TestTrack.DIRECTORY.toString(), results.toString(), RobintServer.getShared().getEndpoint().toString()
            };
            try (URLClassLoader loader = new URLClassLoader(new URL[] {tempDirectory.toUri().toURL()})) {
                loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) arguments);
            }
            String alignmentCube = Files.readString(results.resolve("alignmentCube.csv"));
            assertTrue(alignmentCube.contains("true positive"), name);
        } while (example.find());
    }
}
