package dev.paceproof.engine.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Expectations;
import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.testing.services.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeveralProcessesTest {
    @TempDir
    Path folder;

    private Side side(String script, Map<String, String> helpers, String before, String after) {
        Function<String, List<String>> shell = line -> line.isEmpty() ? List.of() : List.of("sh", "-c", line);
        SortedMap<String, List<String>> commands = new TreeMap<>();
        helpers.forEach((name, line) -> commands.put(name, shell.apply(line)));
        return new Side(
                "a",
                new SideSource.Command(),
                shell.apply(script),
                new TreeMap<>(),
                List.of(),
                folder.toString(),
                List.of(),
                List.of(),
                null,
                60_000,
                null,
                new Hosting(
                        null,
                        commands,
                        null,
                        List.of(),
                        List.of(),
                        shell.apply(before),
                        shell.apply(after),
                        List.of(),
                        null,
                        null),
                Expectations.NONE);
    }

    private Engine launch(Side side) throws Exception {
        return new LocalLauncher(new Home(folder.resolve("state")), new Gpus(null, folder), Duration.ofSeconds(60))
                .launch(side, new Fingerprint("key", new TreeMap<>()), folder.resolve("log"));
    }

    @Test
    void aNamedPortIsTheSameInEveryCommandAndTheHooksRunAround() throws Exception {
        Engine engine = launch(side(
                "echo router {port} {port:w}; exec sleep 120",
                Map.of("w", "echo worker {port:w}; exec sleep 120"),
                "echo {port:w} > before",
                "echo {port:w} > after; exit 7"));
        Fixtures.await(
                "both",
                () -> engine.logTail().contains("worker") && engine.logTail().contains("router"));
        String port = Files.readString(folder.resolve("before")).strip();
        assertThat(engine.logTail())
                .contains("worker " + port, "router " + engine.url().getPort() + " " + port);
        assertThat(folder.resolve("after")).doesNotExist();

        assertThat(engine.stop().afterFailure()).isEqualTo("exited with status 7");
        assertThat(folder.resolve("after")).hasContent(port);
        assertThat(folder.resolve("state/launches")).isEmptyDirectory();
    }

    @Test
    void oneWorkersEndIsTheSides() throws Exception {
        try (Engine engine = launch(side("exec sleep 120", Map.of("w", "echo out of memory; exit 0"), "", ""))) {
            Fixtures.await("the end", () -> engine.exitStatus().isPresent());
            assertThat(engine.exitStatus()).hasValue(1);
            assertThat(engine.logTail()).contains("out of memory");
        }
    }

    @Test
    void aBeforeCommandThatFailsIsAFailedStart() throws Exception {
        try (Engine engine = launch(side(": > started", Map.of(), "echo no allocation; exit 9", ": > after"))) {
            Fixtures.await("the end", () -> engine.exitStatus().isPresent());
            assertThat(engine.logTail()).contains("no allocation", "the before command exited with status 9");
        }
        assertThat(folder.resolve("started")).doesNotExist();
        assertThat(folder.resolve("after")).exists();
    }

    @Test
    void anEngineStartedOverSshIsNotGivenItsClientsMemory() throws Exception {
        Fixtures.script(folder.resolve("ssh"), "echo up; exec sleep 120");
        Engine engine = launch(side("./ssh gpu7 engine", Map.of(), "", ""));
        Fixtures.await("the start", () -> engine.logTail().contains("up"));
        assertThat(engine.stop().peakMemoryBytes()).isNull();
    }

    @Test
    void theRootIsStoppedBeforeItsWorkersEvenBehindAShell() throws Exception {
        Tools.require("perl");
        Files.writeString(folder.resolve("server.pl"), """
        $| = 1;
        $worker = fork or sleep 120, exit;
        $SIG{TERM} = sub { select undef, undef, undef, 0.3; print waitpid($worker, 1) ? "worker died first\\n" : "worker still there\\n"; exit };
        print "up $worker\\n";
        sleep 120;""");
        Engine engine = launch(side("perl server.pl; true", Map.of(), "", ""));
        Fixtures.await("the start", () -> engine.logTail().contains("up"));
        long worker = Long.parseLong(engine.logTail().replaceAll("\\D", ""));
        engine.stop();
        assertThat(folder.resolve("log")).content().contains("worker still there");
        assertThat(Fixtures.isRunning(worker)).isFalse();
    }

    /** Launches a side with an after command, and waits to be killed. */
    public static void main(String[] arguments) throws Exception {
        SeveralProcessesTest test = new SeveralProcessesTest();
        test.folder = Path.of(arguments[0]);
        try (Engine _ = test.launch(test.side(": > up; exec sleep 120", Map.of(), "", ": > after"))) {
            System.in.read();
        }
    }

    @Test
    void theAfterCommandRunsEvenWhenPaceproofIsKilled() throws Exception {
        Process paceproof = Fixtures.jvm(SeveralProcessesTest.class, folder.toString());
        try {
            Fixtures.await("the start", () -> Files.exists(folder.resolve("up")));
        } finally {
            paceproof.destroyForcibly().waitFor();
        }
        Fixtures.await("the after command", () -> Files.exists(folder.resolve("after")));
        Fixtures.await(
                "the record to go",
                () -> folder.resolve("state/launches").toFile().list().length == 0);
    }
}
