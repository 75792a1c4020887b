package dev.paceproof.judge.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Divergence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SuiteFigures;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each gate, with a planted fault that it must catch and an honest case that it must pass. */
class GatesTest {
    private static final int TOKENS = PlantedSpec.TOKENS;

    private final PlantedTrial trial = PlantedTrial.compare();
    private final PlantedSpec spec = trial.spec;
    private final PlantedSide baseline = trial.baseline();
    private final PlantedSide candidate = trial.candidate();

    private CompareResult run() {
        return Judges.compare(trial);
    }

    private Gate fails(String gate) {
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.INCORRECT);
        assertThat(result.gates().get(gate).hasFailed()).as(result.summary()).isTrue();
        return result.gates().get(gate);
    }

    private CompareResult passes() {
        CompareResult result = run();
        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.EQUIVALENT);
        return result;
    }

    private static double[] largeMargins(int count) {
        return DoubleStream.generate(() -> 2.5).limit(count).toArray();
    }

    @Test
    void roundingPassesThoughNoTextIsTheSame() {
        candidate.timedAnswers(answer -> answer.partAfter(3).withMargins(answer.number % 10 == 0 ? 0.5 : 0.08));
        CompareResult result = passes();
        assertThat(result.gates().get("fidelity").fidelity().scoredAnswers()).isEqualTo(90);
        assertThat(result.launches()).as("one last launch scores the last pair").isEqualTo(13);
    }

    @Test
    void steadyDamageFailsAndShowsWhereTheAnswersPart() {
        candidate.timedAnswers(answer -> answer.partAfter(3).withMargins(0.3, 0.4));
        Divergence at = fails("fidelity").divergence();
        assertThat(at.position()).isEqualTo(3);
        assertThat(at.prompt()).startsWith("prompt ");
        assertThat(at.candidateToken())
                .matches(" x\\d+")
                .isEqualTo(at.baselineToken().replace('w', 'x'));
    }

    @Test
    void garbageUnderLoadAloneCostsNoSecondPair() {
        candidate.timedAnswers(answer -> answer.partAfter(0).withMargins(9, 9, 9));
        fails("fidelity");
        assertThat(trial.steps()).containsExactly("pair: baseline, candidate", "scoring: baseline; scores 15");
    }

    @Test
    void theFloorIsTheBaselinesOwn() {
        candidate.timedAnswers(answer -> answer.partAfter(3).withMargins(0.3, 0.4));
        baseline.timedAnswers(answer -> answer.withMargins(0.3));
        passes();
    }

    @ParameterizedTest
    @CsvSource({"3, 0, true", "2, 0, false", "3, 1, false"})
    void oneAnswerFailsOnThreeLargeMargins(int large, int baselineLarge, boolean fails) {
        candidate.timedAnswers(
                number -> number == 87, answer -> answer.partAfter(3).withMargins(largeMargins(large)));
        baseline.timedAnswers(answer -> answer.withMargins(largeMargins(baselineLarge)));
        assertThat(run().verdict()).isEqualTo(fails ? Verdict.INCORRECT : Verdict.EQUIVALENT);
    }

    @ParameterizedTest
    @CsvSource({"0.2, EQUIVALENT", "0.05, INCORRECT"})
    void lossyTakesItsBudget(double budget, Verdict expected) {
        spec.lossy(budget);
        candidate.timedAnswers(answer -> answer.partAfter(0).withMargins(3, 3, 3));
        assertThat(run().verdict()).isEqualTo(expected);
    }

    @Test
    void exactPassesTheSameTokens() {
        spec.fidelity = Policy.Fidelity.EXACT;
        passes();
    }

    @Test
    void exactFailsOnOneToken() {
        spec.fidelity = Policy.Fidelity.EXACT;
        candidate.timedAnswers(number -> number == 40, answer -> answer.partAfter(19));
        assertThat(fails("fidelity").divergence().position()).isEqualTo(19);
    }

    @Test
    void textAloneCatchesGrossDamageInTheFirstPair() {
        spec.scoringMethod = ScoringMethod.TEXT;
        candidate.timedAnswers(answer -> answer.partAfter(0));
        fails("fidelity");
        assertThat(trial.steps()).hasSize(1);
    }

    @Test
    void textAlonePassesLatePartingsAndSaysSo() {
        spec.scoringMethod = ScoringMethod.TEXT;
        candidate.timedAnswers(answer -> answer.partAfter(2));
        assertThat(passes().summary()).contains("text alone", "token_counts was not run");
    }

    @Test
    void textAloneCannotJudgeAgainstABaselineThatSamples() {
        spec.scoringMethod = ScoringMethod.TEXT;
        Random random = new Random(1);
        baseline.canaries(answer -> answer.say("a" + random.nextInt()).gradeWrong());
        candidate.timedAnswers(answer -> answer.partAfter(0));
        assertThat(run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void loopsFailInTheFirstPairThoughTheyScoreWell() {
        candidate.timedAnswers(answer -> answer.loopAfter(0));
        fails("output");
        assertThat(trial.steps()).hasSize(1);
    }

    @Test
    void loopsThatBothSidesFallIntoPass() {
        baseline.timedAnswers(number -> number % 4 == 0, answer -> answer.loopAfter(6));
        candidate.timedAnswers(number -> number % 4 == 1, answer -> answer.loopAfter(6));
        passes();
    }

    @Test
    void loopsThatOnlyTheCandidateFallsIntoFail() {
        candidate.timedAnswers(number -> number % 4 == 1, answer -> answer.loopAfter(6));
        fails("output");
    }

    @Test
    void twoEmptyAnswersThatClaimTokensFail() {
        candidate.timedAnswers(
                number -> number == 50 || number == 70, answer -> answer.say().claim(TOKENS));
        fails("output");
    }

    @Test
    void endTokensWithNoTextOnBothSidesPass() {
        baseline.timedAnswers(
                number -> number % 3 == 0, answer -> answer.stopAfter(8).claim(TOKENS));
        candidate.timedAnswers(
                number -> number % 3 == 1,
                answer -> answer.partAfter(2).stopAfter(8).claim(TOKENS));
        passes();
    }

    @Test
    void overstatedCountsFail() {
        candidate.timedAnswers(answer -> answer.partAfter(2).stopAfter(10).claim(TOKENS));
        assertThat(fails("token_counts").summary()).contains("claimed 20 for an answer of about 10");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, TOKENS})
    void stoppingEarlyFailsWhereTheLengthCanBeFixed(int claimed) {
        candidate.timedAnswers(answer -> answer.stopAfter(10).claim(claimed));
        assertThat(fails("token_counts").summary()).contains("stopped early");
    }

    @ParameterizedTest
    @CsvSource({"0.1, EQUIVALENT", "3.7, INCORRECT"})
    void aCanaryMismatchFailsOnlyOnALargeMargin(double margin, Verdict expected) {
        baseline.canaries(answer -> answer.runnerUpMargin = margin);
        candidate.canaries(answer -> answer.partAfter(1).gradeWrong());
        assertThat(run().verdict()).isEqualTo(expected);
    }

    @Test
    void aCanaryThatBreaksOnlyAfterLoadInALaterLaunchFails() {
        trial.sides().forEach(side -> side.canaries(PlantedAnswer::gradeWrong));
        candidate.answers(
                answer -> answer.block == 4 && answer.phase == Phase.CANARY_AFTER,
                answer -> answer.say("{\"44", "04.", "{\"44"));
        Gate gate = fails("json_canary");
        assertThat(gate.summary()).contains("after load");
        assertThat(gate.divergence().source()).contains("block 4");
    }

    @ParameterizedTest
    @CsvSource({"PASSED, INCORRECT", "FAILED, EQUIVALENT"})
    void withoutMarginsAWrongCanaryFailsOnlyWhereTheBaselineIsRight(
            CheckOutcome.Status baselineGrade, Verdict expected) {
        baseline.canaries(answer -> answer.grade = baselineGrade);
        candidate.canaries(
                answer -> answer.say("one", " two", " four", " three").gradeWrong());
        assertThat(run().verdict()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"PASSED, FAILED, INCORRECT", "FAILED, FAILED, EQUIVALENT", "PASSED, PASSED, EQUIVALENT"})
    void aProtocolTaskIsHeldToTheBaseline(
            CheckOutcome.Status baselineGrade, CheckOutcome.Status candidateGrade, Verdict expected) {
        spec.addProtocolSuite();
        baseline.tasks(task -> task == 0, answer -> answer.grade = baselineGrade);
        candidate.tasks(task -> task == 0, answer -> answer.grade = candidateGrade);
        assertThat(run().verdict()).isEqualTo(expected);
    }

    @Test
    void aTaskThatCouldNotRunIsNamedInTheVerdict() {
        spec.addProtocolSuite();
        candidate.tasks(task -> task == 0, answer -> answer.grade = CheckOutcome.Status.NOT_RUN);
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
        spec.addQualitySuite(50);
        baseline.tasks(task -> task >= held, answer -> answer.partAfter(0).gradeWrong());
        candidate.tasks(
                task -> task < lost || task >= held + gained,
                answer -> answer.partAfter(0).gradeWrong());
        CompareResult result = run();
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
                "e --port {port} --spec-synth-len 3||true",
                "e --port {port} --spec-synth-rates=0.9,0.8||true",
                "e {port}|2.5|true",
                "e {port} --speculative-config.rejection_sample_method=synthetic||true",
                "e {port} -sc '{\"rejection_sample_method\": \"synthetic\"}'||true",
                "e {port}|-1|false",
                "e {port} -sc '{\"rejection_sample_method\": \"strict\"}' --name synthetic||false"
            })
    void aSwitchThatFakesAcceptanceFailsThoughTheAnswersAreRight(
            String command, String simulatedLength, boolean fakes) {
        candidate.command = List.of(command.replace("'", "").split("(?<!:) "));
        if (simulatedLength != null) {
            candidate.env.put("SGLANG_SIMULATE_ACC_LEN", simulatedLength);
        }
        assertThat(run().gates().get("switches").hasFailed()).isEqualTo(fakes);
    }

    @ParameterizedTest
    @CsvSource({"PASSED, EQUIVALENT", "FAILED, INCORRECT"})
    void checksAmongTheTimedRequestsCatchWhatCanariesMiss(CheckOutcome.Status grade, Verdict expected) {
        spec.riders = 1;
        candidate.timedAnswers(answer -> answer.partAfter(2).grade = grade);
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(expected);
        assertThat(result.gates().get("riders").status()).isEqualTo(grade);
    }

    @Test
    void samplingAsTheBaselineDoesPasses() {
        spec.samplingPrompts = 20;
        assertThat(passes().gates().get("sampling").hasPassed()).isTrue();
    }

    @Test
    void ignoringALowTemperatureFails() {
        spec.samplingPrompts = 20;
        candidate.answers(Phase.SAMPLING_COLD, answer -> answer.partAfter(2));
        fails("sampling");
    }

    @Test
    void aRequiredSuiteThatDidNotRunIsNoPass() {
        spec.addProtocolSuite();
        trial.sides().forEach(side -> side.tasks(_ -> true, answer -> answer.grade = CheckOutcome.Status.NOT_RUN));
        assertThat(run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void tooFewScoredAnswersAreNoPass() {
        spec.minScoredAnswers = 500;
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(result.gates().get("fidelity").status()).isEqualTo(CheckOutcome.Status.NOT_RUN);
    }
}
