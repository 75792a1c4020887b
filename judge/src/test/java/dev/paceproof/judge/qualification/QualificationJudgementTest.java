package dev.paceproof.judge.qualification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.TargetCheck;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each conclusion of a qualification. The candidate takes 0.8 of the time of {@code stock}, whose output it is held to. */
class QualificationJudgementTest {
    private static final StartState COLD = new StartState(StartState.Weights.COLD, StartState.Cache.EMPTY);

    private final PlantedTrial trial = PlantedTrial.qualification("stock", "tuned");
    private final PlantedSpec spec = trial.spec;
    private final PlantedSide candidate = trial.candidate().takes(0.8);

    private QualificationResult concludes(Verdict expected) {
        QualificationResult result = Judges.qualify(trial);
        assertThat(result.verdict()).as(result.summary()).isEqualTo(expected);
        assertThat(result.passed()).isEqualTo(expected == Verdict.FASTER || expected == Verdict.NOT_SLOWER);
        return result;
    }

    @Test
    void anHonestBuildGoesThroughEverySectionAndQualifies() {
        spec.startup = new Qualification.Startup(2, List.of(COLD));
        trial.side("tuned").takes(0.9);
        QualificationResult result = concludes(Verdict.FASTER);
        assertThat(result.headline().reference())
                .as("the one over which it gains least")
                .isEqualTo("tuned");
        assertThat(result.headline().speedup()).isCloseTo(1.125, within(1e-9));
        assertThat(result.finalSmoke().sameAsMeasured()).isTrue();
        assertThat(trial.steps())
                .hasSize(10)
                .endsWith(
                        "pair: stock, tuned, candidate",
                        "startup from cold empty: tuned, candidate",
                        "startup from cold empty: candidate, tuned",
                        "smoke: candidate",
                        "reload: candidate");
    }

    @ParameterizedTest
    @CsvSource({
        "FASTER, 0.9, FASTER",
        "FASTER, 0.8, EQUIVALENT",
        "FASTER, 0.7, SLOWER",
        "NOT_SLOWER, 0.78, NOT_SLOWER",
        "NOT_SLOWER, 0.7, SLOWER"
    })
    void theRequirementMustBeMetAgainstEveryReference(Policy.Requirement require, double tunedTakes, Verdict expected) {
        spec.require = require;
        trial.side("tuned").takes(tunedTakes);
        assertThat(concludes(expected).references().get("stock").verdict()).isEqualTo(Verdict.FASTER);
    }

    @Test
    void aWrongBuildEndsItAtOnce() {
        candidate.timedAnswers(answer -> answer.partAfter(2).withMargins(5, 5, 5));
        assertThat(concludes(Verdict.INCORRECT).gates().get("fidelity").hasFailed())
                .isTrue();
        assertThat(trial.steps()).hasSize(2);
    }

    @Test
    void emptyAnswersAreIncorrectThoughNoReferenceCanBeTimedAgainstThem() {
        spec.primaryMetric = Policy.PrimaryMetric.TTFT_MS;
        candidate.timedAnswers(answer -> answer.say());
        concludes(Verdict.INCORRECT);
    }

    @ParameterizedTest
    @CsvSource({
        "candidate, PAIR, INCORRECT",
        "candidate, STARTUP, INCORRECT",
        "candidate, SMOKE, INCORRECT",
        "candidate, RELOAD, INCORRECT",
        "tuned, PAIR, INVALID",
        "stock, STARTUP, INVALID"
    })
    void aFailedStartIsBlamedOnItsOwnSide(String side, Purpose purpose, Verdict expected) {
        spec.startup = new Qualification.Startup(1, List.of(COLD));
        trial.side(side).launches(launch -> launch.purpose == purpose, PlantedLaunch::failToStart);
        assertThat(concludes(expected).failures()).extracting(SideFailure::side).containsExactly(side);
    }

    @ParameterizedTest
    @CsvSource({"STARTUP, 0.1, FASTER", "STARTUP, 5, INCORRECT", "RELOAD, 0.1, FASTER", "RELOAD, 5, INCORRECT"})
    void theFirstAnswerOfAStartMayPartOnlyOnANearTie(Purpose purpose, double margin, Verdict expected) {
        spec.startup = new Qualification.Startup(1, List.of(COLD));
        trial.side("stock").answers(Phase.WARM_ANSWER, answer -> answer.runnerUpMargin = margin);
        candidate.answers(answer -> answer.purpose == purpose, answer -> answer.partAfter(3));
        concludes(expected);
    }

    @Test
    void filesThatChangeWhileTheyAreMeasuredVoidIt() {
        candidate.inBlock(3, launch -> launch.files.put("sources /sources", "edited"));
        concludes(Verdict.INVALID);
        assertThat(trial.steps()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "MEMORY, 1000, PASSED, FASTER",
        "MEMORY, 999, FAILED, OVER_BUDGET",
        "SPEEDUP, 1.2, PASSED, FASTER",
        "SPEEDUP, 1.25, UNDECIDED, INCONCLUSIVE",
        "SPEEDUP, 1.3, FAILED, OVER_BUDGET",
        "GPU_MEMORY, 1000, NOT_RUN, INVALID"
    })
    void aTargetMustBeMeasuredAndMet(Target target, double limit, TargetCheck.Status status, Verdict expected) {
        spec.maxPairs = 8;
        spec.targets.put(target, limit);
        QualificationResult result = concludes(expected);
        assertThat(result.targets().get(target).status()).isEqualTo(status);
        assertThat(result.headline().pairs())
                .as("only an open target gets more pairs")
                .isEqualTo(status == TargetCheck.Status.UNDECIDED ? 8 : 6);
    }

    @ParameterizedTest
    @CsvSource({"first, true, FASTER", "second, true, OVER_BUDGET", "second, false, FASTER"})
    void anotherBuildMayShipOnlyWhereThatIsAllowedAndItIsSaid(String build, boolean mustBeSame, Verdict expected) {
        spec.sameArtifact = mustBeSame;
        trial.add("shipped").build = build;
        QualificationResult result = concludes(expected);
        assertThat(result.finalSmoke().sameAsMeasured()).isEqualTo(build.equals("first"));
        assertThat(result.warnings().contains(result.finalSmoke().note())).isEqualTo(build.equals("second"));
    }

    @ParameterizedTest
    @CsvSource({"PASSED, FASTER", "FAILED, INCORRECT", "NOT_RUN, INVALID"})
    void theShippedBuildMustPassTheProtocolSuiteItself(CheckOutcome.Status grade, Verdict expected) {
        spec.addProtocolSuite();
        trial.add("shipped").tasks(_ -> true, answer -> answer.grade = grade);
        QualificationResult result = concludes(expected);
        assertThat(result.finalSmoke().status()).isEqualTo(grade);
        assertThat(result.gates().get("protocol").hasPassed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 6, 7})
    void runningOutOfTimeBeforeTheReloadIsInconclusive(int blocks) {
        trial.endAfter(blocks, Ending.Reason.TIME_BUDGET);
        assertThat(concludes(Verdict.INCONCLUSIVE).finished()).isTrue();
    }

    @Test
    void aStoppedRunIsUnfinished() {
        trial.leaveUnfinishedAfter(7);
        assertThat(concludes(Verdict.INCONCLUSIVE).finished()).isFalse();
    }
}
