package dev.paceproof.judge.ablation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.ablation.FactorEffect;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each outcome of an ablation, and each verdict on a variant. There are two seats in the finals. */
class AblationJudgementTest {
    private final PlantedTrial trial = PlantedTrial.ablation();

    private AblationResult run() {
        trial.spec.minScoredAnswers = trial.spec.requests;
        return Judges.ablate(trial);
    }

    private static void garble(PlantedAnswer answer) {
        answer.partAfter(2).withMargins(5, 5, 5);
    }

    private static List<VariantVerdict> verdicts(AblationResult result) {
        return result.variants().values().stream().map(VariantSummary::verdict).toList();
    }

    @Test
    void theBestOfTheScreenWinOnFreshPairs() {
        trial.add("slow").takes(1.2);
        trial.add("good").takes(0.9);
        trial.add("best").takes(0.7);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(AblationResult.Outcome.WINNER);
        assertThat(result.winner()).isEqualTo("best");
        assertThat(result.ranking()).containsExactly("best", "good", "slow");
        assertThat(verdicts(result))
                .containsExactly(VariantVerdict.FASTER, VariantVerdict.FASTER, VariantVerdict.SCREENED);
        assertThat(result.variants().get("best").score()).isCloseTo(0.3, within(1e-9));
        assertThat(result.variants().get("slow").score())
                .as("one launch proves nothing")
                .isNull();
        assertThat(trial.steps())
                .startsWith("screen: baseline", "screen: slow", "screen: good", "screen: best", "screen: baseline")
                .filteredOn("pair: baseline, best, good"::equals)
                .hasSize(6);
    }

    @Test
    void luckInTheScreenDoesNotCarryOver() {
        trial.add("lucky").launches(launch -> launch.purpose == Purpose.SCREEN, launch -> launch.slowdown = 0.5);
        trial.add("slow").takes(1.2);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(AblationResult.Outcome.NO_WINNER);
        assertThat(result.variants().get("lucky").screenedScore()).isCloseTo(0.5, within(1e-9));
        assertThat(verdicts(result)).containsExactly(VariantVerdict.EQUIVALENT, VariantVerdict.SLOWER);
    }

    @Test
    void aVariantThatIsWrongOrOverBudgetGetsNoRankHoweverFast() {
        trial.spec.memoryBytes = 2000L;
        trial.add("wrong").takes(0.3).timedAnswers(AblationJudgementTest::garble);
        trial.add("greedy").takes(0.4).launches(launch -> launch.memoryBytes = 3000L);
        trial.add("honest").takes(0.9);
        AblationResult result = run();
        assertThat(result.winner()).isEqualTo("honest");
        assertThat(verdicts(result))
                .containsExactly(VariantVerdict.FASTER, VariantVerdict.OVER_BUDGET, VariantVerdict.INCORRECT);
        assertThat(result.variants().values()).extracting(VariantSummary::rank).containsExactly(1, null, null);
        assertThat(result.variants().get("wrong").decision().gateFailures()).containsExactly("fidelity");
        assertThat(trial.steps()).endsWith("pair: baseline, honest");
    }

    @Test
    void aFinalistThatCrashesGivesItsSeatToTheNext() {
        trial.spec.finalists = 1;
        trial.add("fragile").takes(0.5).inBlock(7, PlantedLaunch::crash);
        trial.add("honest").takes(0.8);
        AblationResult result = run();
        assertThat(result.winner()).isEqualTo("honest");
        assertThat(result.variants().get("fragile").verdict()).isEqualTo(VariantVerdict.INCORRECT);
    }

    @ParameterizedTest
    @CsvSource({"true, SCREENED", "false, NO_WINNER"})
    void withNoFinalsThereIsNoWinner(boolean correct, AblationResult.Outcome expected) {
        trial.spec.finalists = 0;
        trial.add("fast").takes(0.5).timedAnswers(_ -> !correct, AblationJudgementTest::garble);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(expected);
        assertThat(result.winner()).isNull();
        assertThat(trial.steps()).allMatch(step -> step.startsWith("screen"));
    }

    @Test
    void aBaselineThatCrashesVoidsEverything() {
        trial.add("fast").takes(0.5);
        trial.baseline().inBlock(6, PlantedLaunch::crash);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(AblationResult.Outcome.INVALID);
        assertThat(result.winner()).isNull();
        assertThat(trial.steps()).hasSize(6);
    }

    @Test
    void aSlowerVariantDoesNotWinInPlaceOfAFinalistThatCannotBeTimed() {
        trial.add("flood").takes(0.3).launches(launch -> launch.saturated = true);
        trial.add("honest").takes(0.8);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(AblationResult.Outcome.INVALID);
        assertThat(result.winner()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"true, WINNER, FASTER", "false, NO_WINNER, INCONCLUSIVE"})
    void noVariantWinsWhileItsLastAnswersAreUnscored(
            boolean timeToScore, AblationResult.Outcome outcome, VariantVerdict verdict) {
        trial.add("rounds")
                .takes(0.5)
                .timedAnswers(answer -> answer.partAfter(5).withMargins(0.05));
        trial.endAfter(timeToScore ? 10 : 9, Ending.Reason.TIME_BUDGET);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(outcome);
        assertThat(verdicts(result)).containsExactly(verdict);
    }

    @Test
    void aStoppedRunIsUnfinished() {
        trial.add("fast").takes(0.5);
        trial.add("later");
        trial.leaveUnfinishedAfter(2);
        AblationResult result = run();
        assertThat(result.outcome()).isEqualTo(AblationResult.Outcome.UNFINISHED);
        assertThat(verdicts(result)).containsExactly(VariantVerdict.SCREENED, VariantVerdict.INCONCLUSIVE);
    }

    @Test
    void aFactorsEffectComesFromCorrectVariantsThatDifferInNothingElse() {
        trial.spec.finalists = 0;
        trial.spec.factors.add(new Ablation.Factor("graphs", "off", "off", List.of("on")));
        trial.spec.factors.add(new Ablation.Factor("cache", "off", "off", List.of("on")));
        trial.add("graphs").takes(0.8);
        trial.add("cache").takes(0.5);
        trial.add("both").takes(0.1).timedAnswers(AblationJudgementTest::garble);
        trial.spec.levels.put("graphs", Map.of("graphs", "on", "cache", "off"));
        trial.spec.levels.put("cache", Map.of("graphs", "off", "cache", "on"));
        trial.spec.levels.put("both", Map.of("graphs", "on", "cache", "on"));
        FactorEffect graphs = run().effects().getFirst();
        assertThat(graphs.score()).isCloseTo(0.2, within(1e-9));
        assertThat(List.of(graphs.matches(), graphs.variants(), graphs.incorrect()))
                .containsExactly(1, 2, 1);
    }
}
