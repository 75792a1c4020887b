package dev.paceproof.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LogTest {
    private static final String ENTRY = "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z (ERROR|WARN |INFO |DEBUG) \\d+ \\[.*";

    @TempDir
    Path folder;

    /** Logs as a command and its libraries would. */
    static final class Command {
        public static void main(String[] arguments) throws InterruptedException {
            Log.start(
                    new Context(
                            System.out,
                            System.err,
                            false,
                            System.getenv(),
                            Home.fromEnvironment(),
                            InstantSource.system()),
                    List.of(arguments));
            Log.conceal(Secrets.ofProcess(List.of(), Map.of("PACEPROOF_TOKEN", "from-the-token-file")));
            LoggerFactory.getLogger(Command.class).info("own event");
            LoggerFactory.getLogger(Command.class).debug("own detail");
            LoggerFactory.getLogger("org.library").warn("library warning");
            LoggerFactory.getLogger("org.library").debug("library wire dump");
            java.util.logging.Logger.getLogger("io.library").warning("bridged warning");
            Thread.ofPlatform()
                    .start(() -> {
                        throw new IllegalStateException(
                                "from-the-token-file", new IOException("from-the-variable, from-the-url"));
                    })
                    .join();
        }
    }

    private String run(String level, String command) throws Exception {
        ProcessBuilder builder =
                Processes.describe(Command.class, folder, command, "--database", "postgresql://me:from-the-url@db/x");
        builder.environment().putAll(Map.of("PACEPROOF_LOG", level, "PGPASSWORD", "from-the-variable"));
        Process process = builder.redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("home/logs/paceproof.log"));
    }

    @Test
    void aCommandLogsToItsFileAloneWithNoSecret() throws Exception {
        assertThat(run("", "compare")).isEmpty();

        assertThat(log())
                .contains(
                        "own event",
                        "library warning",
                        "bridged warning",
                        "IllegalStateException: REDACTED",
                        "Caused by: java.io.IOException: REDACTED, REDACTED",
                        "at dev.paceproof.")
                .doesNotContain("own detail", "from-the-");
    }

    @Test
    void aServiceAlsoPrintsItsOwnEntriesAndNoLibrarys() throws Exception {
        assertThat(run("DEBUG", "serve"))
                .contains("own event", "own detail", "at dev.paceproof.")
                .doesNotContain("warning", "from-the-");

        assertThat(log()).contains("own detail", "library warning").doesNotContain("wire dump");
    }

    @Test
    void aBucketsUserNameStaysReadableAndItsSecretDoesNot() {
        assertThat(Log.scrub(
                        "The server sent s3-s3cret as AKIA0123456789ABCDEF",
                        Map.of("AWS_ACCESS_KEY_ID", "server", "AWS_SECRET_ACCESS_KEY", "s3-s3cret")))
                .isEqualTo("The server sent REDACTED as REDACTED");
    }

    @Property(tries = 200, seed = "1")
    void noTextForgesAnEntryOrKeepsAControlCharacter(@ForAll String text) {
        String hostile = text + "\r\n2026-01-01T00:00:00.000Z INFO  1 [main] Forged - \u001b[2J\u0085\u2028" + text;

        List<String> lines =
                List.of(new LogEntry(Instant.EPOCH, "WARN", hostile, "source", hostile, new IOException(hostile))
                        .text(same -> same)
                        .split("\\R", -1));

        assertThat(lines.getFirst()).matches(ENTRY);
        assertThat(lines.subList(1, lines.size() - 1)).isNotEmpty().allMatch(line -> line.startsWith("    "));
        assertThat(String.join("", lines)).doesNotContainPattern("\\p{Cc}");
    }

    static final class Writer {
        public static void main(String[] arguments) throws IOException {
            LogFile file = new LogFile(Path.of(arguments[0]), Long.parseLong(arguments[1]));
            for (int i = 0; i < 1000; i++) {
                file.append(arguments[2].repeat(99) + "\n");
            }
        }
    }

    @Test
    void processesThatShareTheFileLoseAndMixNothingAsItRotates() throws Exception {
        Path file = folder.resolve("logs/shared.log");
        List<Process> writers = new ArrayList<>();
        for (String letter : List.of("a", "b", "c")) {
            writers.add(Processes.start(Writer.class, folder, file.toString(), "200000", letter));
        }
        for (Process writer : writers) {
            assertThat(writer.waitFor()).isZero();
        }

        assertThat((Files.readString(file.resolveSibling("shared.log.1")) + Files.readString(file)).lines())
                .hasSize(3000)
                .allMatch(line -> line.matches("(.)\\1{98}"));
    }

    @Test
    void theLogKeepsOnlyItsTwoLatestFiles() throws IOException {
        Writer.main(new String[] {folder.resolve("small.log").toString(), "5000", "a"});

        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.mapToLong(file -> file.toFile().length()).sum()).isEqualTo(10_000);
        }
    }
}
