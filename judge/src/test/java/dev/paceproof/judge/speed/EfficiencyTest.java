package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.identity.DeviceUse;
import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EfficiencyTest {
    private final PlantedTrial trial = PlantedTrial.compare();

    @BeforeEach
    void twiceAsFast() {
        trial.spec.judgeVersion = 5;
        trial.candidate().takes(0.5);
    }

    private static Hosting priced(double perHour) {
        return new Hosting(
                null, new TreeMap<>(), null, List.of(), List.of(), List.of(), List.of(), List.of(), null, perHour);
    }

    @Test
    void aFasterSideThatDrawsMuchMorePowerLosesOnEnergy() {
        trial.spec.primaryMetric = Policy.PrimaryMetric.JOULES_PER_TOKEN;
        trial.baseline().launches(launch -> launch.watts = 100.0);
        trial.candidate().launches(launch -> launch.watts = 300.0);
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(result.summary()).contains("50% more energy");
        PairedFigure energy = result.efficiency().joulesPerToken();
        assertThat(energy.baseline())
                .isCloseTo(100 / result.sides().get("baseline").outputTokensPerS(), within(1e-9));
        assertThat(1.5)
                .isBetween(
                        energy.ratioInterval().getFirst(),
                        energy.ratioInterval().getLast());
        assertThat(result.efficiency().costPerMillionTokens()).isNull();
    }

    @Test
    void costFollowsEachSidesPrice() {
        trial.spec.primaryMetric = Policy.PrimaryMetric.COST_PER_MILLION_TOKENS;
        trial.baseline().hosting = priced(3.6);
        trial.candidate().hosting = priced(5.4);
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.score()).isCloseTo(0.25, within(1e-6));
        assertThat(result.efficiency().costPerMillionTokens().baseline())
                .isCloseTo(1000 / result.sides().get("baseline").outputTokensPerS(), within(1e-9));
    }

    @Test
    void energyThatOneSideLacksIsNullAndDecidesNothing() {
        trial.baseline().launches(launch -> launch.watts = 100.0);
        assertThat(Judges.compare(trial).efficiency().joulesPerToken()).isNull();
        trial.spec.primaryMetric = Policy.PrimaryMetric.JOULES_PER_TOKEN;
        assertThat(Judges.compare(trial).reasonCodes()).containsExactly(Code.METRIC_NOT_MEASURED);
    }

    @Test
    void memoryThatDidNotDrainIsAWarning() {
        assertThat(Judges.compare(trial).warnings()).noneMatch(warning -> warning.contains("still held"));
        trial.candidate()
                .inBlock(
                        2,
                        launch -> launch.devices =
                                new DeviceUse(List.of("GPU-a"), DeviceUse.KnownBy.DECLARED, 9L << 30, 0));
        assertThat(Judges.compare(trial).warnings())
                .anyMatch(warning -> warning.contains("block 2") && warning.contains("still held 9.00 GiB"));
    }
}
