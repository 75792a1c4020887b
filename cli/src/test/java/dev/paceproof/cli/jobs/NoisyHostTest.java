package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Turns, flakes and disturbances, with real processes and real signals. */
@Timeout(300)
class NoisyHostTest {
    private static final String LIGHT =
            "compare --json --requests 8 --concurrency 2 --input-tokens 32 --output-tokens 16 --canary-repeats 1 --canary-concurrency 1 --sampling-prompts 0 --coverage off --min-scored-answers 8 --max-pairs 4 --seed 1";

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @AfterEach
    void noEngineIsLeft() {
        assertThat(processes.engines()).isEmpty();
    }

    private Shell.Ran compare(String flags, Object baseline, Object candidate) {
        return Shell.unsaturated(() ->
                shell().run(LIGHT + " --max-repeats 0 " + flags, "--baseline", baseline, "--candidate", candidate));
    }

    private static List<Launch> launches(Path run) {
        return new TrialFiles(RunFolder.open(run))
                .read().attempts().stream()
                        .flatMap(attempt -> attempt.launches().stream())
                        .toList();
    }

    private static boolean isStopped(ProcessHandle process) {
        return SystemText.ofCommand("ps", "-o", "stat=", "-p", Long.toString(process.pid()))
                .strip()
                .startsWith("T");
    }

    private static void signal(String name, Process process) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor();
    }

    @Test
    void launchedSidesTakeTurnsAndEachIsChargedOnlyItsOwn() {
        Shell.Ran ran = compare("--interleave --quick", processes.engine(""), processes.engine("--rounding honest"));

        assertThat(ran.json().path("verdict").asString())
                .as(ran.out() + ran.err())
                .isEqualTo("screened");
        assertThat(ran.json().path("interleaved").asBoolean()).isTrue();
        assertThat(ran.number("/launches"))
                .as("the baseline is still up to score")
                .isEqualTo(2);
        assertThat(launches(ran.runDir())).allSatisfy(launch -> {
            PhaseRecord load = launch.record().phases().get(Phase.LOAD);
            assertThat(load.slicesUs()).hasSize(4);
            assertThat(load.slicesUs().stream().mapToLong(Long::longValue).sum())
                    .isEqualTo(load.durationUs());
            assertThat(launch.requests(Phase.LOAD))
                    .hasSize(8)
                    .allMatch(request -> request.endedUs() <= load.durationUs());
        });
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @Test
    void aCandidateThatCrashesInItsTurnIsIncorrectAndLeavesNoPausedEngine() {
        Shell.Ran ran = compare(
                "--interleave --warmup 0",
                processes.engine(""),
                processes.engine("--fault crash --fault-fixed-length --fault-min-tokens 16"));

        assertThat(ran.json().path("summary").asString()).contains("incorrect", "died with exit status 1");
    }

    @Test
    void theIdleSideIsReallyStoppedAndAKilledPaceproofLeavesNeither() throws Exception {
        Process run = Processes.paceproof(
                folder,
                Stream.concat(
                                Stream.of((LIGHT + " --interleave").split(" ", -1)),
                                Stream.of("--baseline", processes.engine(""), "--candidate", processes.engine("")))
                        .toArray(String[]::new));
        while (run.isAlive() && processes.engines().stream().noneMatch(NoisyHostTest::isStopped)) {
            Thread.sleep(10);
        }
        assertThat(run.isAlive())
                .as(Files.readString(folder.resolve("first.log")))
                .isTrue();

        run.destroyForcibly().waitFor();

        assertThat(shell().run("runs").out()).contains("unfinished");
    }

    @ParameterizedTest
    @CsvSource({"--warmup 1, true", "--no-interleave, false", "--rate 200, false"})
    void urlSidesTakeTurnsUnaskedWhereTheLoadAllows(String flags, boolean turns) {
        try (Simulator baseline = Simulator.start("--ttft-ms", "1", "--token-ms", "0.5");
                Simulator candidate = Simulator.start("--ttft-ms", "1", "--token-ms", "0.5")) {
            Shell.Ran ran = compare(flags, baseline.url(), candidate.url());

            assertThat(ran.json().path("interleaved").asBoolean()).as(ran.err()).isEqualTo(turns);
            assertThat(ran.number("/sides/candidate/requests")).isEqualTo(32);
            assertThat(launches(ran.runDir()))
                    .as("a server on loopback has its host watched")
                    .allMatch(launch -> launch.record().telemetry().host() != null);
            assertThat(ran.json()
                            .at("/time/phases_ms")
                            .valueStream()
                            .mapToLong(JsonNode::asLong)
                            .sum())
                    .isEqualTo(ran.json().at("/time/total_ms").asLong());
            assertThat(launches(ran.runDir()).stream()
                            .filter(launch ->
                                    !launch.requests(Phase.CANARY_AFTER).isEmpty())
                            .map(Launch::side))
                    .filteredOn(Side.BASELINE::equals)
                    .hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"2, screened", "3, incorrect"})
    void aRealFailedStartIsRepeatedUntilTheThird(int failures, String verdict) throws IOException {
        Path script = Files.writeString(
                folder.resolve("flaky.sh"),
                "echo >>\"$0.starts\"; [ $(wc -l <\"$0.starts\") -gt " + failures
                        + " ] || { echo no luck; exit 1; }; exec \"$@\"\n");

        Shell.Ran ran = compare("--quick", processes.engine(""), "sh " + script + " " + processes.engine(""));

        assertThat(ran.json().path("verdict").asString()).as(ran.err()).isEqualTo(verdict);
        assertThat(ran.json().path("failures"))
                .hasSize(failures)
                .allMatch(failed -> failed.at("/failure/log_tail").asString().contains("no luck"));
        assertThat(ran.warnings()).contains("failed to start, and was started again");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @Test
    @WallClock
    void aPauseOfPaceproofRepeatsTheBlockAndAnInterruptPrintsTheFiguresSoFar() throws Exception {
        Path out = folder.resolve("run");
        try (Simulator baseline = Simulator.start("--token-ms", "25");
                Simulator candidate = Simulator.start("--token-ms", "12")) {
            Process run = Processes.paceproof(
                    folder,
                    (LIGHT + " --no-interleave --out " + out + " --baseline " + baseline.url() + " --candidate "
                                    + candidate.url())
                            .split(" ", -1));
            Path load = out.resolve("blocks/001/attempt-1/baseline/load.jsonl");
            while (run.isAlive() && !Files.exists(load)) {
                Thread.sleep(5);
            }
            Thread.sleep(600);
            signal("STOP", run);
            Thread.sleep(1500);
            signal("CONT", run);
            while (run.isAlive()
                    && !Files.readString(folder.resolve("first.log")).contains("pair 1: ")) {
                Thread.sleep(20);
            }
            run.destroy();
            run.waitFor();
        }

        assertThat(folder.resolve("first.log"))
                .content(UTF_8)
                .contains(
                        "Block 1 was disturbed, so its times were set aside",
                        "Paceproof itself was paused",
                        "UNFINISHED",
                        "score",
                        "paceproof resume")
                .containsPattern("pair 1, (baseline|candidate): \\w")
                .doesNotContain("two speeds");
    }
}
