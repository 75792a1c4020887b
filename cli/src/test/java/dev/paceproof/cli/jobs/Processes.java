package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Main;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.simulator.SimulateCommand;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Simulators and Paceproofs as real processes. */
public final class Processes {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** All that the simulator needs. Two hundred jars to search would cost a fifth of each start. */
    static final List<String> SIMULATOR_CLASSES = Stream.of(
                    SimulateCommand.class, picocli.CommandLine.class, tools.jackson.core.JsonParser.class)
            .map(type -> Path.of(URI.create(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toString()))
                    .toString())
            .toList();

    /** Marks one test's engines, so that it can look for them and for no others. */
    private final String marker = "-Dtest.marker=" + UUID.randomUUID();

    private static List<String> java(Class<?> main, String classPath) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dio.netty.noUnsafe=true",
                "-cp",
                classPath,
                main.getName());
    }

    public String engine(String flags) {

        List<String> command = new ArrayList<>(java(SimulateCommand.class, String.join(":", SIMULATOR_CLASSES)));
        // With -Xrs, TERM ends it at once.
        command.addAll(1, List.of(marker, "-Xrs"));
        return ShellWords.join(command) + " --port {port} --ttft-ms 1 --token-ms 0.5 " + flags;
    }

    public List<ProcessHandle> engines() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info()
                                .arguments()
                                .filter(words -> List.of(words).contains(marker))
                                .isPresent()
                        || process.info()
                                .commandLine()
                                .filter(line -> line.contains("/java " + marker) && !line.contains(" compare "))
                                .isPresent())
                .toList();
    }

    /** Its state is where a {@code Shell} in that folder has it. */
    public static Process paceproof(Path folder, String... arguments) throws IOException {
        return start(Main.class, folder, arguments);
    }

    public static Process start(Class<?> main, Path folder, String... arguments) throws IOException {
        return describe(main, folder, arguments)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("first.log").toFile())
                .start();
    }

    public static ProcessBuilder describe(Class<?> main, Path folder, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(java(main, CLASS_PATH).stream(), Stream.of(arguments))
                .toList());
        builder.environment().put("PACEPROOF_HOME", folder.resolve("home").toString());
        return builder;
    }

    /** Runs a job, and kills it outright while an engine of that block is up. */
    void killDuring(String block, String job, Path file, Path out) throws IOException, InterruptedException {
        Process first = paceproof(file.getParent(), job, file.toString(), "--out", out.toString());
        while (first.isAlive()
                && (!Files.exists(out.resolve("blocks/" + block)) || engines().isEmpty())) {
            Thread.sleep(10);
        }
        assertThat(first.isAlive())
                .as(Files.readString(file.resolveSibling("first.log")))
                .isTrue();
        first.destroyForcibly().waitFor();
    }

    /** A spec whose engine is the simulator. Its workload mostly waits, so that busy cores cannot hide a planted gain. */
    public Path spec(Path folder, String flags, String rest) throws IOException {
        return spec(folder, "--token-ms 5 " + flags, 20, rest);
    }

    /** The same for a test that reads no verdict on speed, and so need not wait: the engine is quick, and four pairs end it. */
    Path untimedSpec(Path folder, String rest) throws IOException {
        return spec(folder, "--token-ms 0.5 ", 4, rest);
    }

    private Path spec(Path folder, String flags, int maxPairs, String rest) throws IOException {
        return Files.writeString(
                folder.resolve("spec.yaml"),
                """
                engine: {command: %s, weights: [weights.bin]}
                workload: {requests: 8, concurrency: 2, input_tokens: 48, output_tokens: 32}
                policy: {min_pairs: 4, max_pairs: %d, min_scored_answers: 16, max_repeats: 0}
                """.formatted(
                                Json.MAPPER.writeValueAsString(
                                        engine("--context-tokens 512").replace("--token-ms 0.5 ", "") + " " + flags),
                                maxPairs)
                        + rest);
    }

    public static void holdNoSecret(Path folder, String secret) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(kept -> assertThat(kept).content(UTF_8).doesNotContain(secret));
        }
    }
}
