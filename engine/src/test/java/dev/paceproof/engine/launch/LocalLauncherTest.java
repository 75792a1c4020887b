package dev.paceproof.engine.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.testing.services.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalLauncherTest {
    private static final Fingerprint FINGERPRINT = new Fingerprint("key", new TreeMap<>());

    @TempDir
    Path folder;

    private Duration grace = Duration.ofSeconds(30);
    private Path nvidiaSmi;

    private Engine launch(Side side) throws Exception {
        return new LocalLauncher(new Home(folder.resolve("state")), new Gpus(nvidiaSmi, folder), grace)
                .launch(side, FINGERPRINT, folder.resolve("logs/engine.log"));
    }

    /** Returns once the script has printed "up". */
    private Engine launchScript(String script, String... arguments) throws Exception {
        String[] command = Stream.concat(Stream.of("sh", "-c", script), Stream.of(arguments))
                .toArray(String[]::new);
        Engine engine = launch(Fixtures.side(folder, Map.of(), command));
        Fixtures.await("the first line", () -> engine.logTail().contains("up"));
        return engine;
    }

    @Test
    void stopEndsTheTreeOnAnInterruptedThreadAndLeavesNothing() throws Exception {
        Engine engine = launch(
                Fixtures.side(folder, Map.of(), Fixtures.unrulyTree(folder).toString()));
        List<Long> pids = Fixtures.awaitPids(folder.resolve("pids"), Fixtures.UNRULY_COUNT);
        assertThat(engine.processes()).hasSameSizeAs(pids);

        Thread.currentThread().interrupt();
        Telemetry telemetry = engine.stop();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(pids).noneMatch(Fixtures::isRunning);
        assertThat(engine.stop()).isSameAs(telemetry);
        assertThat(engine.exitStatus()).isEmpty();
        assertThat(telemetry.peakMemoryBytes()).isPositive();
        assertThat(folder.resolve("state/launches")).isEmptyDirectory();
        Fixtures.await(
                "the watchdog and the relay to go",
                () -> ProcessHandle.current().children().findAny().isEmpty());
    }

    @Test
    void anEngineGetsTimeToCleanUp() throws Exception {
        Engine engine = launchScript("trap 'sleep 0.3 && echo saved; exit' TERM; echo up; while :; do :; done");

        engine.stop();

        assertThat(folder.resolve("logs/engine.log")).content().endsWith("saved\n");
    }

    @Test
    void whatIgnoresTermIsKilled() throws Exception {
        grace = Duration.ofMillis(100);
        Engine engine = launchScript("trap '' TERM; sleep 120 & echo $! >> pids; echo $$ >> pids; echo up; wait");

        engine.stop();

        assertThat(Fixtures.awaitPids(folder.resolve("pids"), 2)).noneMatch(Fixtures::isRunning);
    }

    @Test
    void aWrapperThatExitsIsNoEndAndItsChildStillLogs() throws Exception {
        try (Engine engine = launchScript(
                "echo $$ > pids; (until [ -e go ]; do echo tick; sleep 0.02; done; echo last words) & echo up >&2")) {
            long wrapper = Fixtures.awaitPids(folder.resolve("pids"), 1).getFirst();
            Fixtures.await("the wrapper's exit", () -> ProcessHandle.of(wrapper).isEmpty());
            assertThat(engine.exitStatus()).isEmpty();

            Files.createFile(folder.resolve("go"));
            Fixtures.await("the child's exit", () -> engine.exitStatus().isPresent());
            assertThat(engine.logTail()).endsWith("last words");
        }
    }

    @Test
    void aCrashIsAnEndThoughWorkersLinger() throws Exception {
        try (Engine engine = launchScript("sleep 120 >/dev/null 2>&1 & echo $! > pids; echo up; kill -9 $$")) {
            Fixtures.await("the crash", () -> engine.exitStatus().isPresent());
            engine.stop();

            assertThat(engine.exitStatus()).hasValue(137);
            assertThat(Fixtures.awaitPids(folder.resolve("pids"), 1)).noneMatch(Fixtures::isRunning);
        }
    }

    @Test
    void argumentsAreExpandedButNeverInterpreted() throws Exception {
        try (Engine engine = launch(Fixtures.side(folder, Map.of(), "printf", "%s\\n", "$(touch x); *", "-p={port}"))) {
            Fixtures.await("the exit", () -> engine.exitStatus().isPresent());

            assertThat(engine.logTail())
                    .isEqualTo("$(touch x); *\n-p=" + engine.url().getPort());
            assertThat(folder.resolve("x")).doesNotExist();
        }
    }

    @Test
    void theEngineHasAGroupOfItsOwn() throws Exception {
        try (var _ = launchScript("echo $$ > pids; echo up; exec sleep 120")) {
            long pid = Fixtures.awaitPids(folder.resolve("pids"), 1).getFirst();

            assertThat(ProcessTable.ofThisHost().row(pid).orElseThrow().group()).isEqualTo(pid);
        }
    }

    @Test
    void twoLaunchesHaveOneIdentityWithNoSecretInIt() throws Exception {
        Tools.require("perl");
        assumeTrue(ProcessTable.hasProcfs());
        Fixtures.script(
                folder.resolve("wrapper"),
                "echo \"up $HF_TOKEN\"; ADDED=by-wrapper ALIAS=$HF_TOKEN exec perl -e sleep -- \"$@\"");
        Side side = Fixtures.side(
                folder,
                Map.of(
                        "HF_TOKEN",
                        "env-secret",
                        "MAX_NUM_BATCHED_TOKENS",
                        "512",
                        "TRITON_CACHE_DIR",
                        "{cache_dir}/mine"),
                "./wrapper",
                "--port",
                "{port}",
                "--api-key",
                "flag-secret");
        List<List<ProcessIdentity>> seen = new ArrayList<>();
        List<Boolean> cold = new ArrayList<>();
        for (int launch = 0; launch < 2; launch++) {
            try (Engine engine = launch(side)) {
                Fixtures.await(
                        "the exec",
                        () -> engine.processes().stream()
                                .anyMatch(process ->
                                        process.arguments().getFirst().equals("perl") && process.env() != null));
                seen.add(engine.processes());
                cold.add(engine.cacheWasEmpty());
            }
        }

        ProcessIdentity process = seen.getFirst().getFirst();
        assertThat(seen.getLast()).containsExactly(process);
        assertThat(cold).containsExactly(true, false);
        assertThat(process.arguments()).endsWith("--port", "{port}", "--api-key", Secrets.MASK);
        assertThat(process.executableSha256()).isEqualTo(Sha256.of(Path.of(process.executable())));
        assertThat(process.env())
                .containsAllEntriesOf(Map.of(
                        "ADDED",
                        "by-wrapper",
                        "ALIAS",
                        Secrets.MASK,
                        "MAX_NUM_BATCHED_TOKENS",
                        "512",
                        "TRITON_CACHE_DIR",
                        "{cache_dir}/mine",
                        "VLLM_CACHE_ROOT",
                        "{cache_dir}/vllm"));
        assertThat(folder.resolve("logs/engine.log")).hasContent("up REDACTED");
    }

    @Test
    void sidesWithOneFingerprintHaveTheirOwnCaches() throws Exception {
        Home home = new Home(folder);
        Set<Path> caches = new HashSet<>();
        for (String name : List.of("../a", "___a")) {
            Side side = new Side(
                    name,
                    new SideSource.Command(),
                    List.of(),
                    new TreeMap<>(),
                    List.of(),
                    "/",
                    List.of(),
                    List.of(),
                    null,
                    1,
                    null);
            caches.add(CompileCache.open(home, side, FINGERPRINT, false).folder());
        }

        assertThat(caches)
                .hasSize(2)
                .allMatch(cache -> cache.normalize().getParent().equals(home.compileCaches()));
    }

    @Test
    void peakMemoryIncludesAChild() throws Exception {
        Tools.require("perl");
        Engine engine =
                launchScript("perl -e '$| = 1; $n = 100 << 20; $x = \"a\" x $n; print \"up\\n\"; sleep' & wait");

        assertThat(engine.stop().peakMemoryBytes()).isBetween(100L << 20, 400L << 20);
    }

    @Test
    void aBusyStrangerShowsAsForeignLoad() throws Exception {
        Tools.require("perl");
        assumeTrue(ProcessTable.hasProcfs());
        try (Engine engine = launchScript("echo up; exec sleep 120")) {
            engine.beginTimed();
            // Grandchildren that nobody of ours collects: the shell exits at once.
            new ProcessBuilder("sh", "-c", "perl -e '1 while (times)[0] < 0.4; open F, \">done\"' &")
                    .directory(folder.toFile())
                    .start()
                    .waitFor();
            long start = System.nanoTime();
            Fixtures.await("the stranger's work", () -> Files.exists(folder.resolve("done")));
            engine.endTimed();

            assertThat(engine.stop().foreignCores() * (System.nanoTime() - start) / 1e9)
                    .isGreaterThan(0.2);
        }
    }

    @Test
    void stopWaitsForGpuMemoryAndCountsDevices() throws Exception {
        // Memory stays taken for three queries after the engine's end, and then the second device falls away.
        nvidiaSmi = Fixtures.script(folder.resolve("nvidia-smi"), """
                cd "${0%/*}"
                case $1 in *compute-apps*) exit;; esac
                [ -e ended ] && echo >> ended
                if [ ! -e loaded ]; then echo "0, GPU-a, Fake H1, 100"; echo "1, GPU-b, Fake H1, 0"
                elif [ ! -e ended ] || [ $(wc -l < ended) -le 3 ]; then echo "0, GPU-a, Fake H1, 5100"; echo "1, GPU-b, Fake H1, 0"
                else echo "0, GPU-a, Fake H1, 100"; echo "Unable to determine the device handle for GPU1"; exit 15; fi""");
        Engine engine = launchScript("trap ': > ended; exit' TERM; : > loaded; echo up; while :; do sleep 0.05; done");

        Telemetry telemetry = engine.stop();

        assertThat(Files.readAllLines(folder.resolve("ended"))).hasSizeGreaterThan(3);
        assertThat(List.of(telemetry.gpusBefore(), telemetry.gpusAfter())).containsExactly(2, 1);
        assertThat(telemetry.peakGpuMemoryBytes()).isEqualTo(5000L << 20);
    }

    @Test
    void aUrlSideStartsAndWritesNothing() throws Exception {
        Side side = new Side(
                "a",
                new SideSource.Url("http://127.0.0.1:1/v1"),
                List.of(),
                new TreeMap<>(),
                List.of(),
                "/",
                List.of(),
                List.of(),
                null,
                1,
                null);
        try (Engine engine = launch(side)) {
            assertThat(engine.url()).hasToString(side.url().orElseThrow());
        }

        assertThat(folder).isEmptyDirectory();
    }
}
