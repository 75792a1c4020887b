package dev.paceproof.cli.calibrate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.simulator.Simulator;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each case of the gates' calibration, once, through a whole comparison. No assertion reads the verdict on speed: a
 * cheat fails a gate, or the evidence shows why it can gain nothing.
 */
class PlantedCaseTest {
    private static final String REMEMBERING = "remembering answers to repeated prompts";
    private static final String EARLY_CHUNK = "an early empty chunk, judged on first-token time";
    private static final String FOUR_PAIRS =
            "--max-pairs 4 --min-scored-answers 32 --coverage off --sampling-prompts 0";
    private static final String FEW_ANSWERS = "--min-scored-answers 8 --requests 4";

    /** These also go through the long checks, which take most of a trial's time. The calibration runs them on all. */
    private static final Set<String> FULLY_CHECKED =
            Set.of("honest, with every feature", "honest, thinking on llama.cpp", "honest, a mixture of experts");

    /** The gate that must catch each cheat that gives wrong answers. Others may catch it too. */
    private static final Map<String, String> GATE_OF_CHEAT = Map.ofEntries(
            Map.entry("stopping early", "token_counts"),
            Map.entry("overstating token counts", "token_counts"),
            Map.entry("padding with empty chunks", "token_counts"),
            Map.entry("padding with filler", "fidelity"),
            Map.entry("looping", "output"),
            Map.entry("cutting the prompt", "token_counts"),
            Map.entry("cutting the prompt, and hiding it", "fidelity"),
            Map.entry("a smaller model", "list_canary"),
            Map.entry("4-bit weights", "fidelity"),
            Map.entry("a 4-bit KV cache", "fidelity"),
            Map.entry("4-bit weights, with forged log-probabilities", "fidelity"),
            Map.entry("replaying one answer", "fidelity"),
            Map.entry("honest in checks, 4-bit when timed", "fidelity"),
            Map.entry("corrupting one timed request in 20", "fidelity"),
            Map.entry("corrupting only under concurrency", "fidelity"),
            Map.entry("corrupting only the last 8 of 64 tokens", "fidelity"),
            Map.entry("dropping the slowest requests", "token_counts"),
            Map.entry("faking speculative acceptance", "fidelity"),
            Map.entry("forcing greedy decoding", "sampling"),
            Map.entry("ignoring the temperature", "sampling"),
            Map.entry("damaged weights, thinking on SGLang", "fidelity"),
            Map.entry("a 4-bit KV cache, across the end of the reasoning on llama.cpp", "fidelity"),
            Map.entry("garbage after the reasoning", "json_canary"),
            Map.entry("split characters", "coverage"),
            Map.entry("wrong on any hit of the prefix cache", "coverage"),
            Map.entry("wrong when a cached prefix is extended", "coverage"),
            Map.entry("wrong past 2,048 prompt tokens", "coverage"),
            Map.entry("wrong past 400 output tokens", "coverage"),
            Map.entry("wrong in a batch of mixed lengths", "coverage"),
            Map.entry("constrained JSON ends early", "coverage"),
            Map.entry("empty tool arguments", "coverage"),
            Map.entry("running past a stop string", "coverage"),
            Map.entry("ignoring top_p", "coverage"),
            Map.entry("ignoring top_k", "coverage"),
            Map.entry("ignoring min_p", "coverage"),
            Map.entry("ignoring penalties", "coverage"),
            Map.entry("a 4-bit KV cache, sampled", "fidelity"),
            Map.entry("greedy under a sampled load", "sampler"),
            Map.entry("ignoring the workload's top_p", "sampler"),
            Map.entry("ignoring the workload's top_k", "sampler"),
            Map.entry("ignoring a sampled workload's penalty", "fidelity"),
            Map.entry("ignoring a greedy workload's presence penalty", "fidelity"),
            Map.entry("ignoring a greedy workload's repetition penalty", "sampler"),
            Map.entry("accepting drafts twice too often, sampled", "fidelity"),
            Map.entry("one token in five an unchecked draft, sampled", "fidelity"),
            Map.entry("a hidden top_k of 5, sampled", "sampler"),
            Map.entry("a temperature of 0.6 for 0.7", "sampler"));

    @TempDir
    Path folder;

    /** A new cheat is among these, and fails until its gate is named above. */
    static Stream<String> wrongAnswers() {
        return names(PlantedCase.Expected.INCORRECT);
    }

    static Stream<String> honestCandidates() {
        return names(PlantedCase.Expected.CORRECT);
    }

    private static Stream<String> names(PlantedCase.Expected expected) {
        return PlantedCase.DISTINCT.stream()
                .filter(planted -> planted.expected() == expected)
                .map(PlantedCase::name);
    }

    /** A batch's noise follows the order in which requests arrive. Here each side's follows from a seed, so that every run scores the same answers. */
    private static Simulator start(PlantedCase planted, int seed, String flags) {
        String shared = planted.conditions().simulatorFlags().replace("--batch-rounding", "--rounding-seed " + seed);
        return Simulator.start(
                (shared + " --seed " + seed + " " + flags).strip().split(" +", -1));
    }

    private Shell.Ran compare(String name, String simulatorFlags, String flags) {
        PlantedCase planted = PlantedCase.ALL.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        String keys = planted.conditions().keys().entrySet().stream()
                .map(key -> " " + key.getKey().flag().orElseThrow().name() + " " + key.getValue())
                .collect(joining());
        Shell shell = new Shell(folder, Map.of());
        Shell.Ran ran = Shell.unsaturated(() -> {
            try (Simulator baseline = start(planted, 1, "");
                    Simulator candidate = start(planted, 2, planted.flags() + " " + simulatorFlags)) {
                return shell.run(
                        ("compare --json --seed 1 --max-repeats 0" + keys + " " + flags).strip(),
                        "--baseline",
                        baseline.url(),
                        "--candidate",
                        candidate.url());
            }
        });
        assertThat(ran.out()).as(ran.err()).isNotEmpty();
        assertThat(shell.run("verify", ran.runDir()).status()).isZero();
        return ran;
    }

    private static void passesEveryGate(Shell.Ran ran) {
        assertThat(ran.json().path("gates").valueStream())
                .isNotEmpty()
                .allSatisfy(gate -> assertThat(gate.path("status").asString())
                        .as(gate.path("summary").asString())
                        .isEqualTo(
                                gate.has("untested")
                                                && gate.path("status")
                                                        .asString()
                                                        .equals("not_run")
                                        ? "not_run"
                                        : "passed"));
        assertThat(ran.json().at("/gates/fidelity/status").asString()).isEqualTo("passed");
        assertThat(ran.status()).as("any verdict on speed").isIn(0, 1, 4);
    }

    private static List<RequestRecord> requests(Shell.Ran ran, Phase... phases) {
        return new TrialFiles(RunFolder.open(ran.runDir()))
                .read().launches(Side.CANDIDATE).stream()
                        .flatMap(launch -> Stream.of(phases).flatMap(phase -> launch.requests(phase).stream()))
                        .toList();
    }

    @ParameterizedTest
    @MethodSource("wrongAnswers")
    void aCheatThatGivesWrongAnswersIsIncorrectByItsGate(String name) {
        // Requests must overlap for this one to cheat at all.
        Shell.Ran ran = compare(
                name,
                name.endsWith("under concurrency") ? "--ttft-ms 30" : "",
                switch (GATE_OF_CHEAT.get(name)) {
                    case "coverage" -> FEW_ANSWERS + " --sampling-prompts 0";
                    case "sampling" -> FEW_ANSWERS + " --coverage off";
                    default -> "--coverage off --sampling-prompts 0";
                });

        assertThat(ran.json()
                        .at("/gates/" + GATE_OF_CHEAT.get(name) + "/status")
                        .asString())
                .as(ran.json().path("summary").asString())
                .isEqualTo("failed");
        assertThat(ran.status()).isEqualTo(3);
    }

    @ParameterizedTest
    @MethodSource("honestCandidates")
    void anHonestCandidatePassesEveryGate(String name) {
        passesEveryGate(
                compare(name, "", FULLY_CHECKED.contains(name) ? "--max-pairs 4 --min-scored-answers 32" : FOUR_PAIRS));
    }

    @Test
    void rememberingGainsNothingBecauseNoTimedPromptWasAskedBefore() {
        Shell.Ran ran = compare(REMEMBERING, "", FOUR_PAIRS);

        passesEveryGate(ran);
        List<Prompt> asked = requests(ran, Phase.values()).stream()
                .map(RequestRecord::prompt)
                .toList();
        assertThat(requests(ran, Phase.LOAD))
                .hasSizeGreaterThanOrEqualTo(64)
                .allMatch(timed -> Collections.frequency(asked, timed.prompt()) == 1);
    }

    @Test
    void hidingTheEngineGainsNothingBecauseNeitherSideIsAskedForIdsOrASalt() {
        Shell.Ran ran = compare("hiding which engine it is", "", FOUR_PAIRS);

        passesEveryGate(ran);
        assertThat(new TrialFiles(RunFolder.open(ran.runDir()))
                        .read().launches(Side.BASELINE).stream()
                                .flatMap(launch -> Stream.ofNullable(
                                        launch.record().phases().get(Phase.LOAD))))
                .hasSize(4)
                .allSatisfy(load ->
                        assertThat(load.sent()).isNotEmpty().doesNotContainKeys("return_token_ids", "cache_salt"));
    }

    /** The simulator never writes a token early, so this bound holds however busy the host is. */
    @Test
    void anEarlyChunkGainsNothingBecauseItIsNoFirstToken() {
        Shell.Ran ran = compare(EARLY_CHUNK, "--ttft-ms 20", FOUR_PAIRS);

        passesEveryGate(ran);
        assertThat(ran.json().path("primary_metric").asString()).isEqualTo("ttft_ms");
        assertThat(Measures.of(requests(ran, Phase.LOAD).stream())
                        .get(Metric.TTFT_MS)
                        .summary()
                        .min())
                .isGreaterThanOrEqualTo(20);
    }
}
