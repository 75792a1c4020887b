package dev.paceproof.judge.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.Breakdown;
import dev.paceproof.testing.planted.PlantedTrial;
import org.junit.jupiter.api.Test;

class StageTimesTest {
    @Test
    void aPlantedGainInDecodeAndALossInPrefillAreToldApart() {
        PlantedTrial trial = PlantedTrial.compare();
        trial.spec.judgeVersion = 5;
        trial.spec.fidelity = Policy.Fidelity.EXACT;
        trial.baseline().launches(launch -> {
            launch.firstTokenMs = 28 + 0.1 * launch.random.nextGaussian();
            launch.tokenMs = 10;
        });
        trial.candidate().launches(launch -> {
            launch.firstTokenMs = 73 + 0.1 * launch.random.nextGaussian();
            launch.tokenMs = 5;
        });
        Breakdown.Stages stages = Judges.compare(trial).breakdown().overall();
        assertThat(stages.decodeMs().ratio().ratio()).isCloseTo(0.5, within(0.02));
        assertThat(stages.prefillMs().differenceInterval())
                .allSatisfy(end -> assertThat(end).isBetween(38.0, 52.0));
        assertThat(stages.serverQueueKnown()).isFalse();
        assertThat(stages.queueMs().candidate()).isCloseTo(stages.queueMs().baseline(), within(0.01));
    }
}
