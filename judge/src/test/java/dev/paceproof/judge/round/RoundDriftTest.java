package dev.paceproof.judge.round;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.testing.planted.PlantedTrial;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundDriftTest {
    @ParameterizedTest
    @CsvSource({"2, SCORED", "2.001, VOID"})
    void theBaselineMayDriftByExactlyTheLimit(double slowdown, RoundResult.Outcome expected) {
        PlantedTrial trial = PlantedTrial.round();
        trial.spec.minScoredAnswers = trial.spec.requests;
        trial.spec.maxDrift = PairTimes.score(StrictMath.log(2));
        trial.add("challenger");
        trial.baseline().inBlock(3, launch -> launch.slowdown = slowdown);
        assertThat(Judges.round(trial).outcome()).isEqualTo(expected);
    }
}
