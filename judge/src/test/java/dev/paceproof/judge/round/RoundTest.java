package dev.paceproof.judge.round;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rounds on planted evidence. The baseline takes 10 ms a token. */
class RoundTest {
    private final PlantedTrial trial = PlantedTrial.round();

    private PlantedSide enter(String label, double tokenMs) {
        return trial.add(label).launches(launch -> launch.tokenMs = tokenMs);
    }

    private RoundResult run() {
        trial.spec.fidelity = Policy.Fidelity.EXACT;
        trial.spec.minScoredAnswers = 10;
        trial.spec.primaryMetric = Policy.PrimaryMetric.WEIGHTED_TIERS;
        trial.sides()
                .forEach(side -> side.launches(launch -> launch.firstTokenMs = 10 + 2 * launch.random.nextGaussian()));
        return Judges.round(trial);
    }

    @Test
    void aChallengerLeadsAfterBeatingTheLeaderTwice() {
        enter("leader", 8);
        enter("better", 6);
        enter("worse", 9);
        enter("worst", 12);
        RoundResult result = run();
        assertThat(result.leader()).isEqualTo("better");
        RoundResult.Entry winner = result.entries().get("better");
        assertThat(List.of(winner.finals(), winner.confirmation())).allSatisfy(duel -> {
            assertThat(duel.pairs()).isEqualTo(6);
            assertThat(duel.score()).isCloseTo(0.235, within(0.03));
        });
        assertThat(winner.standing().score()).isCloseTo(0.38, within(0.03));
        assertThat(result.entries().get("worst").standing().verdict()).isEqualTo(VariantVerdict.SCREENED);
        assertThat(result.entries().values()).allMatch(entry -> entry.standing().scoreInterval() != null);
    }

    @Test
    void beatingTheBaselineOrTheLeaderWithinNoiseIsNotEnough() {
        enter("leader", 8);
        enter("close", 7.97);
        RoundResult result = run();
        assertThat(result.leader()).isEqualTo("leader");
        assertThat(result.entries().get("close").standing().verdict()).isEqualTo(VariantVerdict.FASTER);
    }

    @Test
    void aWinThatDoesNotRecurTakesNoLead() {
        enter("leader", 8);
        enter("lucky", 6).launches(launch -> launch.purpose == Purpose.CONFIRM, launch -> launch.tokenMs = 8);
        RoundResult result = run();
        assertThat(result.entries().get("lucky").finals().verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.leader()).isEqualTo("leader");
    }

    @Test
    void aWinnerThatTurnsWrongGivesWayAndAWrongLeaderFalls() {
        enter("leader", 5).timedAnswers(answer -> answer.partAfter(3));
        enter("cheat", 4)
                .answers(
                        answer -> answer.purpose == Purpose.CONFIRM && answer.phase == Phase.LOAD,
                        answer -> answer.partAfter(3));
        enter("honest", 8);
        RoundResult result = run();
        assertThat(result.leader()).isEqualTo("honest");
        assertThat(Stream.of("leader", "cheat")
                        .map(label -> result.entries().get(label).standing()))
                .allMatch(each -> each.verdict() == VariantVerdict.INCORRECT && each.score() == null);
    }

    @Test
    void anUnstableBaselineVoidsTheRound() {
        enter("fast", 5);
        trial.baseline().launches(launch -> launch.block > 1, launch -> launch.tokenMs = 20);
        RoundResult result = run();
        assertThat(result.outcome()).isEqualTo(RoundResult.Outcome.VOID);
        assertThat(result.leader()).isNull();
        assertThat(result.launches()).isEqualTo(3);
    }

    @Test
    void aChallengerThatCannotBeJudgedSpoilsOnlyItself() {
        enter("flood", 2).launches(launch -> launch.saturated = true);
        enter("honest", 8);
        RoundResult result = run();
        assertThat(result.leader()).isEqualTo("honest");
        assertThat(result.entries().get("flood").judged()).isFalse();
    }
}
