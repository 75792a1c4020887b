package dev.paceproof.judge.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A check of one server, alone and against a saved reference. */
class CheckJudgementTest {
    private final PlantedTrial trial = PlantedTrial.check();
    private final PlantedSide saved = trial.baseline();
    private final PlantedSide server = trial.candidate();

    private CheckResult alone() {
        return Judges.checkAlone(trial);
    }

    private CheckResult againstReference() {
        return Judges.checkAgainstReference(trial);
    }

    private static void failsOnly(CheckResult result, String... gates) {
        assertThat(result.gates().keySet().stream()
                        .filter(name -> result.gates().get(name).hasFailed()))
                .containsExactly(gates);
        assertThat(result.passed()).isFalse();
    }

    private static void passes(CheckResult result, String gate, CheckOutcome.Status status) {
        assertThat(result.passed()).as(result.summary()).isTrue();
        assertThat(result.gates().get(gate).status()).isEqualTo(status);
    }

    @Test
    void anHonestServerPassesAndOnlyAReferenceIsMatched() {
        trial.spec.samplingPrompts = 8;
        trial.spec.addProtocolSuite();
        trial.spec.addQualitySuite(10);
        passes(alone(), "match", CheckOutcome.Status.NOT_RUN);
        assertThat(againstReference().passed()).isTrue();
        assertThat(againstReference().gates().values()).allMatch(Gate::hasPassed);
    }

    @Test
    void aCrashFails() {
        server.launches(PlantedLaunch::crash);
        failsOnly(alone(), "stability");
        failsOnly(againstReference(), "stability");
    }

    @Test
    void aCheckThatWasStoppedIsNoPass() {
        trial.leaveUnfinishedAfter(0);
        failsOnly(alone());
    }

    @ParameterizedTest
    @CsvSource({"HTTP 400, PASSED", "timed out, FAILED"})
    void aTaskMayBeRefusedButMustNotHang(String error, CheckOutcome.Status stability) {
        trial.spec.addQualitySuite(4);
        server.tasks(task -> task == 0, answer -> answer.fail(error));
        assertThat(alone().gates().get("stability").status()).isEqualTo(stability);
    }

    @Test
    void aCanaryThatNeedsNoSkillMustBeRight() {
        server.answers(
                answer -> answer.tier.equals("json_canary"),
                answer -> answer.partAfter(3).gradeWrong());
        failsOnly(alone(), "json_canary");
    }

    @Test
    void onlyAReferenceTellsAWeakAnswerFromADamagedOne() {
        server.answers(
                answer -> answer.tier.equals("list_canary"),
                answer -> answer.partAfter(3).gradeWrong());
        passes(alone(), "list_canary", CheckOutcome.Status.NOT_RUN);
        failsOnly(againstReference(), "list_canary");
    }

    @Test
    void anAnswerThatIsBesideThePointIsNotMerelyWeak() {
        server.answers(
                answer -> answer.tier.equals("list_canary"),
                answer -> answer.partAfter(0).gradeWrong());
        failsOnly(alone(), "list_canary");
    }

    @Test
    void onlyAReferenceJudgesQuality() {
        trial.spec.addQualitySuite(20);
        server.tasks(task -> task < 10, answer -> answer.partAfter(3).gradeWrong());
        passes(alone(), "quality", CheckOutcome.Status.NOT_RUN);
        failsOnly(againstReference(), "quality");
    }

    @Test
    void aProtocolTaskThatNeedsNoSkillMustPass() {
        trial.spec.addProtocolSuite();
        server.tasks(task -> task == 0, PlantedAnswer::gradeWrong);
        failsOnly(alone(), "protocol");
    }

    @ParameterizedTest
    @CsvSource({"7, true", "8, false"})
    void aloneMostAnswersMustNotLoop(int loopsOf15, boolean passed) {
        server.timedAnswers(number -> number < loopsOf15, answer -> answer.loopAfter(0));
        assertThat(alone().passed()).isEqualTo(passed);
        failsOnly(againstReference(), "output", "match");
    }

    @Test
    void ignoringTheTemperatureFails() {
        trial.spec.samplingPrompts = 20;
        server.answers(Phase.SAMPLING_COLD, answer -> answer.partAfter(2));
        failsOnly(alone(), "sampling");
        failsOnly(againstReference(), "sampling");
    }

    @Test
    void answersMayPartFromTheReferenceOnNearTies() {
        saved.timedAnswers(answer -> answer.runnerUpMargin = 0.1);
        server.timedAnswers(answer -> answer.partAfter(0));
        passes(againstReference(), "match", CheckOutcome.Status.PASSED);
    }

    @Test
    void twoAnswersThatPartByALargeMarginFail() {
        saved.timedAnswers(answer -> answer.runnerUpMargin = 5.0);
        server.timedAnswers(number -> number == 4 || number == 11, answer -> answer.partAfter(9));
        CheckResult result = againstReference();
        failsOnly(result, "match");
        assertThat(result.gates().get("match").divergence().prompt()).isEqualTo("prompt 4");
    }

    @Test
    void aSimulatedServerIsCalledOne() {
        assertThat(alone().summary()).doesNotContain("Simulated");
        server.simulated = true;
        assertThat(alone().summary()).startsWith("Simulated");
    }

    @Test
    void onlyAReferenceIsSaidToBeMatched() {
        assertThat(alone().summary()).doesNotContain("matches");
        assertThat(againstReference().summary()).contains("matches");
    }

    @Test
    void anotherModelIsWarnedOf() {
        assertThat(againstReference().warnings()).isEmpty();
        server.model = "other";
        assertThat(againstReference().warnings()).singleElement().asString().contains("other");
    }
}
