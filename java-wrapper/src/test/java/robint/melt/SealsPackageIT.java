package robint.melt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.uni_mannheim.informatik.dws.melt.matching_base.external.seals.MatcherSeals;
import de.uni_mannheim.informatik.dws.melt.yet_another_alignment_api.AlignmentParser;
import eu.sealsproject.platform.res.domain.omt.IOntologyMatchingToolBridge;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** Runs the zip as the SEALS client does: in conf/, with only the jars that its descriptor lists. */
class SealsPackageIT {
    @TempDir
    static File packageDirectory;

    @BeforeAll
    static void extractPackage() throws IOException {
        try (ZipFile zip = new ZipFile(System.getProperty("seals.zip"))) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                File file = new File(packageDirectory, entry.getName());
                if (entry.isDirectory()) {
                    FileUtils.forceMkdir(file);
                } else {
                    FileUtils.copyInputStreamToFile(zip.getInputStream(entry), file);
                }
            }
        }
    }

    @Test
    void meltRecognisesPackage() {
        assertTrue(MatcherSeals.isDirectoryRunnableInSeals(packageDirectory));
        assertEquals("RobINT", MatcherSeals.getMatcherNameFromSealsDescriptor(packageDirectory));
    }

    @Test
    void everyShippedClassLoadsOnJava8() throws IOException {
        Map<String, Integer> maxVersionByJar = new TreeMap<>();
        for (File jar : FileUtils.listFiles(packageDirectory, new String[] {"jar"}, true)) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    if (entry.getName().endsWith(".class")) {
                        int version = ClassFile.of().parse(zip.getInputStream(entry).readAllBytes()).majorVersion();
                        maxVersionByJar.merge(jar.getName(), version, Math::max);
                    }
                }
            }
        }
        assertEquals(ClassFile.JAVA_8_VERSION, maxVersionByJar.get("robint-melt.jar"));
        assertEquals(ClassFile.JAVA_8_VERSION, Collections.max(maxVersionByJar.values()), maxVersionByJar.toString());
    }

    @Test
    void bridgeReturnsAlignment() throws Exception {
        List<String> output = runBridge(TestTrack.SOURCE, 0);
        URL result = URI.create(output.getLast()).toURL();
        assertTrue(AlignmentParser.parse(result).containsAll(TestTrack.createEqualLabelPairs()));
        Files.delete(Paths.get(result.toURI()));
    }

    @Test
    void bridgeThrowsWhenMatchFails() throws Exception {
        String output = String.join("\n", runBridge(TestTrack.SOURCE.toURI().resolve("absent.rdf").toURL(), 1));
        assertTrue(output.contains("absent.rdf: no such file") && output.contains("gave no alignment"), output);
    }

    private static List<String> runBridge(URL source, int expectedStatus) throws Exception {
        Document descriptor =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(
                        new File(packageDirectory, "descriptor.xml"));
        List<String> classPath = new ArrayList<>(Arrays.asList(new File("test-classes").getAbsolutePath()));
        for (String tag : Arrays.asList("ns:jar", "ns:lib")) {
            NodeList jars = descriptor.getElementsByTagName(tag);
            for (int i = 0; i < jars.getLength(); i++) {
                File jar = new File(packageDirectory, "bin/" + jars.item(i).getTextContent());
                assertTrue(jar.isFile(), jar.toString());
                classPath.add(jar.toString());
            }
        }
        Process process = new ProcessBuilder(System.getProperty("java.home") + "/bin/java",
                "-cp", String.join(File.pathSeparator, classPath), Client.class.getName(),
                descriptor.getElementsByTagName("ns:class").item(0).getTextContent(),
                source.toString(), TestTrack.TARGET.toString())
                .directory(new File(packageDirectory, "conf")).redirectErrorStream(true).start();
        List<String> output = IOUtils.readLines(process.getInputStream(), UTF_8);
        assertEquals(expectedStatus, process.waitFor(), String.join("\n", output));
        return output;
    }

    /** Calls a bridge by its class name, and prints the URL of its result. */
    static final class Client {
        public static void main(String[] arguments) throws Exception {
            var bridge = (IOntologyMatchingToolBridge) Class.forName(arguments[0]).getConstructor().newInstance();
            System.out.println(bridge.align(URI.create(arguments[1]).toURL(), URI.create(arguments[2]).toURL()));
        }
    }
}
