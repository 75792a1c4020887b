package dev.paceproof.judge.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.Divergence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SuiteFigures;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each gate, with a planted fault that it must catch and an honest case that it must pass. */
class GatesTest {
    private PlantedTrial trial = new PlantedTrial();

    private static double[] margins(double... first) {
        return Arrays.copyOf(first, PlantedSide.TOKENS);
    }

    private Gate fails(String gate) {
        CompareResult result = trial.run();
        assertThat(result.verdict()).isEqualTo(Verdict.INCORRECT);
        assertThat(result.gates().get(gate).hasFailed()).as(result.summary()).isTrue();
        return result.gates().get(gate);
    }

    private CompareResult passes() {
        CompareResult result = trial.run();
        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.EQUIVALENT);
        return result;
    }

    @Test
    void roundingPassesThoughNoTextIsTheSame() {
        trial.candidate.rewrite = PlantedSide.partingAfter(3);
        trial.candidate.margins = answer -> answer % 10 == 0 ? margins(0.5) : margins(0.08);
        CompareResult result = passes();
        assertThat(result.gates().get("fidelity").fidelity().scoredAnswers()).isEqualTo(90);
        assertThat(result.launches()).as("one last launch scores the last pair").isEqualTo(13);
    }

    @Test
    void steadyDamageFailsAndShowsWhereTheAnswersPart() {
        trial.candidate.rewrite = PlantedSide.partingAfter(3);
        trial.candidate.margins = _ -> margins(0.3, 0.4);
        Divergence at = fails("fidelity").divergence();
        assertThat(at.position()).isEqualTo(3);
        assertThat(at.prompt()).startsWith("prompt ");
        assertThat(at.candidateToken())
                .matches(" x\\d+")
                .isEqualTo(at.baselineToken().replace('w', 'x'));
    }

    @Test
    void garbageUnderLoadAloneCostsNoSecondPair() {
        trial.candidate.rewrite = PlantedSide.partingAfter(0);
        trial.candidate.margins = _ -> margins(9, 9, 9);
        fails("fidelity");
        assertThat(trial.evidence.launches(Side.CANDIDATE)).hasSize(1);
    }

    @Test
    void theFloorIsTheBaselinesOwn() {
        trial.candidate.rewrite = PlantedSide.partingAfter(3);
        trial.candidate.margins = _ -> margins(0.3, 0.4);
        trial.baseline.margins = _ -> margins(0.3);
        passes();
    }

    @ParameterizedTest
    @CsvSource({"3, 0, true", "2, 0, false", "3, 1, false"})
    void oneAnswerFailsOnThreeLargeMargins(int large, int baselineLarge, boolean fails) {
        trial.candidate.rewrite = PlantedSide.partingAfter(3);
        trial.candidate.rewrites = answer -> answer == 87;
        trial.candidate.margins =
                _ -> margins(DoubleStream.generate(() -> 2.5).limit(large).toArray());
        trial.baseline.margins = _ ->
                margins(DoubleStream.generate(() -> 2.5).limit(baselineLarge).toArray());
        assertThat(trial.run().verdict()).isEqualTo(fails ? Verdict.INCORRECT : Verdict.EQUIVALENT);
    }

    @ParameterizedTest
    @CsvSource({"0.2, EQUIVALENT", "0.05, INCORRECT"})
    void lossyTakesItsBudget(String budget, Verdict expected) {
        trial = new PlantedTrial("policy.fidelity", "lossy", "policy.lossy_budget", budget);
        trial.candidate.rewrite = PlantedSide.partingAfter(0);
        trial.candidate.margins = _ -> margins(3, 3, 3);
        assertThat(trial.run().verdict()).isEqualTo(expected);
    }

    @Test
    void exactFailsOnOneToken() {
        trial = new PlantedTrial("policy.fidelity", "exact");
        passes();
        trial = new PlantedTrial("policy.fidelity", "exact");
        trial.candidate.rewrite = PlantedSide.partingAfter(19);
        trial.candidate.rewrites = answer -> answer == 40;
        assertThat(fails("fidelity").divergence().position()).isEqualTo(19);
    }

    @Test
    void textAloneCatchesGrossDamageInTheFirstPair() {
        trial.method = ScoringMethod.TEXT;
        trial.candidate.rewrite = PlantedSide.partingAfter(0);
        fails("fidelity");
        assertThat(trial.evidence.attempts()).hasSize(1);
    }

    @Test
    void textAlonePassesLatePartingsAndSaysSo() {
        trial.method = ScoringMethod.TEXT;
        trial.candidate.rewrite = PlantedSide.partingAfter(2);
        assertThat(passes().summary()).contains("text alone", "token_counts was not run");
    }

    @Test
    void textAloneCannotJudgeAgainstABaselineThatSamples() {
        trial.method = ScoringMethod.TEXT;
        Random random = new Random(1);
        trial.baseline.canary = _ -> List.of("a" + random.nextInt());
        trial.candidate.rewrite = PlantedSide.partingAfter(0);
        assertThat(trial.run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void loopsFailInTheFirstPairThoughTheyScoreWell() {
        trial.candidate.rewrite = _ -> Collections.nCopies(PlantedSide.TOKENS, " again");
        fails("output");
        assertThat(trial.evidence.attempts()).hasSize(1);
    }

    @Test
    void loopsThatBothSidesFallIntoPass() {
        UnaryOperator<List<String>> loopsLater =
                words -> Stream.concat(words.stream().limit(6), Collections.nCopies(14, " again").stream())
                        .toList();
        trial.baseline.rewrite = loopsLater;
        trial.baseline.rewrites = answer -> answer % 4 == 0;
        trial.candidate.rewrite = loopsLater;
        trial.candidate.rewrites = answer -> answer % 4 == 1;
        passes();

        trial = new PlantedTrial();
        trial.candidate.rewrite = loopsLater;
        trial.candidate.rewrites = answer -> answer % 4 == 1;
        fails("output");
    }

    @Test
    void twoEmptyAnswersThatClaimTokensFail() {
        trial.candidate.rewrite = _ -> List.of();
        trial.candidate.rewrites = answer -> answer == 50 || answer == 70;
        trial.candidate.claimedTokens = PlantedSide.TOKENS;
        fails("output");
    }

    @Test
    void endTokensWithNoTextOnBothSidesPass() {
        trial.baseline.rewrite = words -> words.subList(0, 8);
        trial.baseline.rewrites = answer -> answer % 3 == 0;
        trial.baseline.claimedTokens = PlantedSide.TOKENS;
        trial.candidate.rewrite =
                words -> PlantedSide.partingAfter(2).apply(words).subList(0, 8);
        trial.candidate.rewrites = answer -> answer % 3 == 1;
        trial.candidate.claimedTokens = PlantedSide.TOKENS;
        passes();
    }

    @Test
    void overstatedCountsFail() {
        trial.candidate.rewrite =
                words -> PlantedSide.partingAfter(2).apply(words).subList(0, 10);
        trial.candidate.claimedTokens = PlantedSide.TOKENS;
        assertThat(fails("token_counts").summary()).contains("claimed 20 for an answer of about 10");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, PlantedSide.TOKENS})
    void stoppingEarlyFailsWhereTheLengthCanBeFixed(int claimed) {
        trial.candidate.claimedTokens = claimed;
        trial.candidate.rewrite = words -> words.subList(0, 10);
        assertThat(fails("token_counts").summary()).contains("stopped early");
    }

    @ParameterizedTest
    @CsvSource({"-0.4, EQUIVALENT", "-4, INCORRECT"})
    void aCanaryMismatchFailsOnlyOnALargeMargin(double logprob, Verdict expected) {
        trial.baseline.canaryRight = true;
        trial.baseline.canaryChoices = List.of(
                new TokenChoice(
                        "one",
                        -0.1,
                        List.of(new TokenChoice.Alternative("one", -0.1), new TokenChoice.Alternative("1", -5))),
                new TokenChoice(
                        " two",
                        -0.3,
                        List.of(
                                new TokenChoice.Alternative(" two", -0.3),
                                new TokenChoice.Alternative(" too", logprob))));
        trial.candidate.canary = _ -> List.of("one", " too", " many");
        assertThat(trial.run().verdict()).isEqualTo(expected);
    }

    @Test
    void aCanaryThatBreaksOnlyAfterLoadInALaterLaunchFails() {
        trial.beforeBlock = block -> trial.candidate.canary = phase -> block == 4 && phase == Phase.CANARY_AFTER
                ? List.of("{\"44", "04.", "{\"44")
                : trial.baseline.canary.apply(phase);
        Gate gate = fails("json_canary");
        assertThat(gate.summary()).contains("after load");
        assertThat(gate.divergence().source()).contains("block 4");
    }

    @ParameterizedTest
    @CsvSource({"true, INCORRECT", "false, EQUIVALENT"})
    void withoutMarginsAWrongCanaryFailsOnlyWhereTheBaselineIsRight(boolean baselineRight, Verdict expected) {
        trial.baseline.canaryRight = baselineRight;
        trial.candidate.canary = _ -> List.of("one", " two", " four", " three");
        assertThat(trial.run().verdict()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"PASSED, FAILED, INCORRECT", "FAILED, FAILED, EQUIVALENT", "PASSED, PASSED, EQUIVALENT"})
    void aProtocolTaskIsHeldToTheBaseline(
            CheckOutcome.Status baseline, CheckOutcome.Status candidate, Verdict expected) {
        trial = new PlantedTrial("checks.suites", "protocol");
        trial.baseline.suite = task -> task == 0 ? baseline : CheckOutcome.Status.PASSED;
        trial.candidate.suite = task -> task == 0 ? candidate : CheckOutcome.Status.PASSED;
        assertThat(trial.run().verdict()).isEqualTo(expected);
    }

    @Test
    void aTaskThatCouldNotRunIsNamedInTheVerdict() {
        trial = new PlantedTrial("checks.suites", "protocol");
        trial.baseline.suite = _ -> CheckOutcome.Status.PASSED;
        trial.candidate.suite = task -> task == 0 ? CheckOutcome.Status.NOT_RUN : CheckOutcome.Status.PASSED;
        assertThat(passes().summary()).contains("1 protocol task could not run");
    }

    @ParameterizedTest
    @CsvSource({
        "30, 9, 0, INCORRECT, 0.001953125",
        "30, 8, 0, EQUIVALENT, 0.00390625",
        "30, 12, 10, EQUIVALENT, 0.415905952",
        "30, 20, 4, INCORRECT, 0.000771940",
        "3, 3, 0, INCORRECT, 0.125",
        "0, 0, 0, EQUIVALENT, 1"
    })
    void qualityIsAPairedTestAndNoAbsoluteMark(int held, int lost, int gained, Verdict expected, double chance) {
        trial = new PlantedTrial("checks.suites", "quality");
        trial.baseline.suite = task -> task < held ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED;
        trial.candidate.suite =
                task -> task >= lost && task < held + gained ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED;
        CompareResult result = trial.run();
        SuiteFigures figures = result.gates().get("quality").suite();
        assertThat(result.verdict()).isEqualTo(expected);
        assertThat(figures.baseline().chance()).isCloseTo(chance, within(1e-8));
        assertThat(figures.passed()).isEqualTo(held - lost + gained);
        assertThat(figures.failedIds()).hasSize(figures.total() - figures.passed());
        assertThat(figures.exactMatches()).isEqualTo(figures.total() - lost - gained);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "e --port {port} --spec-synth-len 3|true",
                "e --port {port} --spec-synth-rates=0.9,0.8|true",
                "SGLANG_SIMULATE_ACC_LEN=2.5 e {port}|true",
                "e {port} --speculative-config.rejection_sample_method=synthetic|true",
                "e {port} -sc '{\"rejection_sample_method\": \"synthetic\"}'|true",
                "SGLANG_SIMULATE_ACC_LEN=-1 e {port}|false",
                "e {port} -sc '{\"rejection_sample_method\": \"strict\"}' --name synthetic|false"
            })
    void aSwitchThatFakesAcceptanceFailsThoughTheAnswersAreRight(String command, boolean fakes) {
        trial = new PlantedTrial("candidate.command", command);
        assertThat(trial.run().gates().get("switches").hasFailed()).isEqualTo(fakes);
    }

    @Test
    void aRequiredCheckThatDidNotRunIsNoPass() {
        assertThat(new PlantedTrial("checks.suites", "protocol").run().verdict())
                .isEqualTo(Verdict.INVALID);
        CompareResult tooFew = new PlantedTrial("policy.min_scored_answers", "500").run();
        assertThat(tooFew.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(tooFew.gates().get("fidelity").status()).isEqualTo(CheckOutcome.Status.NOT_RUN);
    }
}
