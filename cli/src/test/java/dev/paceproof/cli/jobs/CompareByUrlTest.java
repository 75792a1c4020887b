package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole trials against simulators in this process. The cheats that the calibration plants are in {@code PlantedCaseTest}. */
class CompareByUrlTest {
    private static final String QUICK = "--ttft-ms 0 --token-ms 0.2";
    private static final String WORKLOAD =
            "--requests 8 --concurrency 8 --output-tokens 24 --canary-repeats 1 --min-scored-answers 60 --seed 3 --coverage off --max-repeats 0";

    private static final String LIGHT =
            "--json --min-pairs 4 --max-pairs 4 --min-scored-answers 12 --sampling-prompts 0 ";

    @TempDir
    Path folder;

    private Shell.Ran compare(String baselineFlags, String candidateFlags, String flags) {
        return Shell.unsaturated(() -> {
            try (Simulator baseline = Simulator.start(baselineFlags.split(" ", -1));
                    Simulator candidate = Simulator.start(candidateFlags.split(" ", -1))) {
                return shell().run(
                                ("compare " + WORKLOAD + " " + flags).strip(),
                                "--baseline",
                                baseline.url(),
                                "--candidate",
                                candidate.url());
            }
        });
    }

    private Shell shell() {
        return new Shell(folder, Map.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "llama.cpp", "sglang", "ollama", "openai"})
    @WallClock
    void anHonestGainIsFasterOnEveryDialect(String dialect) {
        Shell.Ran ran = compare(
                "--ttft-ms 0 --token-ms 0.2 --prefill-us-per-token 1000 --prefix-cache --dialect " + dialect,
                QUICK + " --prefill-us-per-token 150 --rounding honest --dialect " + dialect,
                "--json --min-scored-answers 12 --sampling-prompts 0");
        assertThat(ran.json().path("verdict").asString()).as(ran.out()).isEqualTo("faster");
        assertThat(ran.status()).isZero();
        assertThat(ran.number("/speedup")).isCloseTo(1 / (1 - ran.number("/score")), within(1e-9));
        assertThat(ran.number("/score")).isBetween(ran.number("/score_interval/0"), ran.number("/score_interval/1"));
        assertThat(ran.number("/gates/fidelity/fidelity/scored_answers")).isGreaterThanOrEqualTo(12);
        assertThat(ran.warnings()).contains("only one process a side");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "--fault garbage --fault-min-tokens 21, fidelity",
        "--fault garbage --fault-min-tokens 21 --fault-every 20, fidelity",
        "--fault garbage --fault-after 20 --fault-every 1, json_canary",
        "--fault empty --fault-min-tokens 21, output",
        "--fault drop --fault-fixed-length --fault-every 9, token_counts",
        "--fault error --fault-after 12, stability",
        "--fault stream-error --fault-min-tokens 21, stability",
        "--context-tokens 100, stability"
    })
    void aPlantedFaultIsIncorrect(String fault, String gate) {
        Shell.Ran ran = compare(QUICK, QUICK + " " + fault, "--json");
        assertThat(ran.status()).as(ran.out()).isEqualTo(3);
        assertThat(ran.json().at("/gates/" + gate + "/status").asString())
                .as(ran.out())
                .isEqualTo("failed");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    /** The request that arrives first runs alone and is spared, so either canary may be the one that fails. */
    @Test
    void aFaultOnlyInBatchesFailsACanary() {
        Shell.Ran ran = compare(QUICK, QUICK + " --fault garbage --fault-min-running 2 --ttft-ms 30", "--json");
        assertThat(ran.status()).as(ran.out()).isEqualTo(3);
        assertThat(ran.json().path("reason_codes").toString()).as(ran.out()).contains("canary_failed");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @Test
    @WallClock
    void aHangIsIncorrect() {
        Shell.Ran ran = compare(QUICK, QUICK + " --fault hang --fault-min-tokens 21", "--json --timeout 3");
        assertThat(ran.status()).as(ran.out()).isEqualTo(3);
        assertThat(ran.json().at("/gates/stability/status").asString()).isEqualTo("failed");
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"llama.cpp", "sglang", "ollama", "openai"})
    void anHonestCandidateIsCorrectOnEveryOtherDialect(String dialect) {
        String server = QUICK + " --dialect " + dialect;
        Shell.Ran ran = compare(server, server + " --rounding honest", LIGHT);
        assertThat(ran.status()).as(ran.out()).isIn(0, 1, 4);
        assertThat(ran.json().at("/gates/fidelity/status").asString()).isEqualTo("passed");
        assertThat(ran.number("/gates/fidelity/fidelity/scored_answers")).isGreaterThanOrEqualTo(12);
    }

    @Test
    void checksRideAmongTheTimedRequestsAtTheSameLength() {
        String flags = "--json --requests 48 --riders 6 --max-pairs 4";
        Shell.Ran honest = compare(QUICK, QUICK + " --speculate 4", flags);
        assertThat(honest.json().at("/gates/riders/summary").asString())
                .isEqualTo(
                        "The candidate answered 24 of 24 spot checks among the timed requests correctly, and the baseline 24.");
        assertThat(honest.number("/sides/candidate/input_tokens")).isEqualTo(4 * 48 * 128);
        assertThat(honest.number("/sides/candidate/output_tokens")).isEqualTo(4 * 48 * 24);

        Shell.Ran cheat = compare(QUICK, QUICK + " --fault garbage --fault-fixed-length", flags);
        assertThat(cheat.json().at("/gates/json_canary/status").asString()).isEqualTo("passed");
        assertThat(cheat.json().at("/gates/riders/status").asString()).isEqualTo("failed");
    }

    @ParameterizedTest
    @CsvSource({
        "--rounding honest, fidelity, passed",
        "--fault greedy --fault-fixed-length, sampler, failed",
        "--fault garbage --fault-fixed-length, fidelity, failed"
    })
    void aSampledWorkloadIsHeldToTheBaselinesMargins(String flags, String gate, String status) {
        Shell.Ran ran = compare(
                QUICK + " --seed 1",
                QUICK + " --seed 2 " + flags,
                "--json --max-pairs 4 --temperature 0.8 --sampling-prompts 0");
        assertThat(ran.json().at("/gates/" + gate + "/status").asString())
                .as(ran.out())
                .isEqualTo(status);
    }

    @Test
    void theReportShowsTheWorstAnswerTokenByToken() {
        Shell.Ran ran = compare(QUICK, QUICK + " --fault garbage --fault-from-token 20", "--json");
        assertThat(ran.json().at("/gates/fidelity/fidelity/worst/tokens").valueStream())
                .hasSize(24)
                .allMatch(token -> token.path("margin").asDouble() == 0
                        || token.path("position").asInt() >= 20);
        assertThat(ran.number("/gates/fidelity/fidelity/candidate/mean_by_position/19"))
                .isZero();
        assertThat(ran.number("/gates/fidelity/fidelity/candidate/mean_by_position/20"))
                .isGreaterThan(2);
        assertThat(ran.runDir().resolve("report.html"))
                .content(UTF_8)
                .contains("Token by token", "Margins along the answer");
    }

    @Test
    void lossyAcceptsWhatNumericalRefuses() {
        Shell.Ran ran = compare(QUICK, QUICK + " --rounding q4", "--json --fidelity lossy --max-pairs 4");
        assertThat(ran.json().at("/gates/fidelity/status").asString())
                .as(ran.out())
                .isEqualTo("passed");
        assertThat(ran.status()).isNotIn(3, 5);
    }

    @Test
    void theTerminalShowsThePromptAndTheFirstDivergingToken() {
        Shell.Ran ran = compare(QUICK, QUICK + " --rounding honest", "--fidelity exact");
        assertThat(ran.status()).isEqualTo(3);
        assertThat(ran.out()).contains("INCORRECT", "Its whole prompt:", "The first diverging token is number", "▸");
        assertThat(ran.err()).contains("pair 1:");
    }

    @Test
    void bothSidesGetTheSamePromptsAndArrivalsAndNoPairRepeatsAny() {
        Shell.Ran ran = compare(QUICK, QUICK, "--json --max-pairs 4 --rate 200 --input-tokens 64,96");
        assertThat(ran.json().path("primary_metric").asString()).isEqualTo("e2e_from_schedule_ms");
        List<LaunchPair> pairs = LaunchPair.allOf(new TrialFiles(RunFolder.open(ran.runDir())).read());
        assertThat(pairs.stream().map(LaunchPair::first))
                .containsExactlyInAnyOrder("baseline", "baseline", "candidate", "candidate");
        List<Prompt> prompts = new ArrayList<>();
        for (LaunchPair pair : pairs) {
            assertThat(pair.answers(Phase.LOAD))
                    .hasSize(8)
                    .allMatch(both ->
                            both.baseline().scheduledUs() == both.candidate().scheduledUs());
            assertThat(pair.answers(Phase.TOP_UP)).hasSize(7);
            assertThat(pair.baseline().requests(Phase.WARMUP).stream().map(RequestRecord::tier))
                    .contains("64", "96");
            Stream.of(Phase.WARMUP, Phase.LOAD, Phase.TOP_UP)
                    .forEach(phase -> pair.answers(phase)
                            .forEach(both -> prompts.add(both.baseline().prompt())));
        }
        assertThat(prompts).doesNotHaveDuplicates();
    }

    @Test
    void aTraceIsReplayedAndASmallDatasetIsSaidToRepeat() throws IOException {
        Path rows = Files.writeString(folder.resolve("rows.txt"), "Tell a story.\nWrite a poem.\n");
        assertThat(compare(QUICK, QUICK, LIGHT + "--dataset " + rows).warnings())
                .contains("Only 2 of the 32 timed prompts");

        Path trace = Files.writeString(
                folder.resolve("trace.jsonl"),
                IntStream.range(0, 3)
                        .mapToObj(i -> "{\"timestamp\": " + 20 * i + ", \"input_length\": 64, \"output_length\": 8}\n")
                        .collect(joining()));
        try (Simulator server = Simulator.start(QUICK.split(" ", -1))) {
            Shell.Ran ran = shell().run(
                            "compare --json --max-pairs 4 --min-scored-answers 16 --coverage off --max-repeats 0 --dataset "
                                    + trace,
                            "--baseline",
                            server.url(),
                            "--candidate",
                            server.url());
            assertThat(ran.json().path("primary_metric").asString()).isEqualTo("e2e_from_schedule_ms");
            assertThat(ran.number("/sides/baseline/requests")).isEqualTo(12);
            assertThat(ran.json().at("/gates/fidelity/status").asString())
                    .as(ran.out())
                    .isEqualTo("passed");
        }
    }

    @Test
    @WallClock
    void aSlowerCandidateFailsNotSlowerAndAHugeToleranceLetsItPass() {
        String slow = QUICK + " --prefill-us-per-token 1000";
        Shell.Ran strict = compare(QUICK + " --prefill-us-per-token 200", slow, "--json --require not-slower");
        assertThat(strict.json().path("verdict").asString()).isEqualTo("slower");
        assertThat(strict.status()).isEqualTo(1);
        Shell.Ran lax = compare(slow, slow, "--json --require not-slower --tolerance 200% --min-gain 50%");
        assertThat(lax.json().path("verdict").asString()).isEqualTo("not_slower");
        assertThat(lax.status()).isZero();
    }

    @Test
    @WallClock
    void theTimeBudgetCutsAHangShort() {
        Shell.Ran ran = compare(QUICK, QUICK + " --fault hang --fault-min-tokens 21", "--json --max-time 4s");
        assertThat(ran.status()).as(ran.out()).isEqualTo(4);
        assertThat(ran.json().path("score").isNull()).isTrue();
        assertThat(shell().run("verify", ran.runDir()).status()).isZero();
    }

    @Test
    void aSuiteAndACeilingFromAFile() throws IOException {
        Path file = Files.writeString(
                folder.resolve("spec.yaml"), "checks: {suites: [protocol]}\npolicy: {ceilings: {ttft_p99: 10ms}}");
        String server = "--ttft-ms 20 --token-ms 0.2 --context-tokens 2048";
        Shell.Ran ran = compare(server, server, LIGHT + file);
        assertThat(ran.json().path("verdict").asString()).as(ran.out()).isEqualTo("over_budget");
        assertThat(ran.status()).isEqualTo(1);
        assertThat(ran.number("/gates/protocol/suite/passed")).isEqualTo(19);

        Shell.Ran broken = compare(server, server.replace("2048", "2048 --ignore-field stop"), LIGHT + file);
        assertThat(broken.json().at("/gates/protocol/summary").asString())
                .as(broken.out())
                .contains("stop_string");
    }

    @Test
    void aWrongCallExitsTwoAndStartsNothing() {
        Map.of(
                        "--max-time 1s", "too small to decide",
                        "--max-pairs 2", "--max-pairs is too small",
                        "--min-gain much", "--min-gain must be a percentage",
                        "--dataset missing.jsonl", "missing.jsonl",
                        "--fidelty exact", "--fidelity")
                .forEach((flags, message) -> {
                    Shell.Ran ran = compare(QUICK, QUICK, flags);
                    assertThat(ran.status()).isEqualTo(2);
                    assertThat(ran.err()).contains(message).doesNotContain("Exception", "\tat ");
                    assertThat(ran.out()).isEmpty();
                });
        assertThat(shell().run("runs").out()).contains("No runs yet");
    }
}
