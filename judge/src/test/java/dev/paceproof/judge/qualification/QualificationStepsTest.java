package dev.paceproof.judge.qualification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of a qualification's blocks, and what it says of the one that ends it. */
class QualificationStepsTest {
    private final PlantedTrial trial = PlantedTrial.qualification("stock");

    private QualificationResult run(int coldStarts) {
        trial.spec.startup = new Qualification.Startup(
                coldStarts, List.of(new StartState(StartState.Weights.COLD, StartState.Cache.EMPTY)));
        trial.candidate().takes(0.8);
        return Judges.qualify(trial);
    }

    @Test
    void theSidesTakeTurnsToStartFirst() {
        run(3);
        assertThat(trial.steps())
                .filteredOn(step -> step.startsWith("startup"))
                .map(step -> step.endsWith("stock, candidate"))
                .containsExactly(true, false, true);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "first|engine|is the one measured.",
                "first|wrapper|its command line differs",
                "second|engine|not the one measured: its hash is"
            })
    void theSmokeTestSaysHowTheShippedBuildDiffers(String build, String program, String words) {
        PlantedSide shipped = trial.add("shipped");
        shipped.build = build;
        shipped.command = List.of(program, "--port", "{port}");
        trial.sides().forEach(side -> side.artifact = "/engine.tar");
        assertThat(run(0).finalSmoke().note()).contains(words);
    }

    @Test
    void aCeilingThatIsBrokenInAnOddPairWaitsForItsMirror() {
        trial.spec.targets.put(Target.SPEEDUP, 1.25);
        trial.spec.memoryBytes = 2000L;
        trial.candidate().inBlock(7, launch -> launch.memoryBytes = 3000L);
        QualificationResult result = run(0);
        assertThat(result.verdict()).isEqualTo(Verdict.OVER_BUDGET);
        assertThat(result.headline().pairs()).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"candidate, START_FAILED", "stock, BASELINE_FAILED"})
    void aFailedStartNamesItsSide(String side, Code code) {
        trial.side(side).launches(launch -> launch.purpose == Purpose.STARTUP, PlantedLaunch::failToStart);
        QualificationResult result = run(1);
        assertThat(result.reasonCodes()).containsExactly(code);
        assertThat(result.reasons().getFirst())
                .containsPattern("^The (reference )?" + side + " ")
                .doesNotContain("reference candidate");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SPEEDUP|1.2|against a limit of at least",
                "SPEEDUP|1.25|does not settle",
                "MEMORY|999|misses its limit of at most",
                "GPU_MEMORY|1|was not measured"
            })
    void aTargetsSentenceAgreesWithItsStatus(Target target, double limit, String words) {
        trial.spec.maxPairs = 6;
        trial.spec.targets.put(target, limit);
        assertThat(run(0).targets().get(target).summary()).contains(words);
    }
}
