package dev.paceproof.judge.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import dev.paceproof.testing.planted.PlantedTrial;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unless a test says otherwise, the candidate takes a fifth less time than the baseline. */
class VerdictTest {
    private final PlantedTrial trial = PlantedTrial.compare();
    private final PlantedSide baseline = trial.baseline();
    private final PlantedSide candidate = trial.candidate().takes(0.8);

    private CompareResult run() {
        return Judges.compare(trial);
    }

    @Test
    void anHonestGainIsFasterAtTheFirstDecision() {
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.pairs()).isEqualTo(6);
        assertThat(result.score()).isCloseTo(0.2, within(1e-9));
        assertThat(result.speedup()).isCloseTo(1.25, within(1e-9));
        assertThat(result.oddLaunchRate()).isCloseTo(0.393, within(0.001));
        assertThat(result.gates().values()).allMatch(Gate::hasPassed);
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void aCrashIsTheCandidatesWhenTheBaselineHolds() {
        candidate.inBlock(3, PlantedLaunch::crash);
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.INCORRECT);
        assertThat(result.pairs()).isEqualTo(2);
    }

    @Test
    void aCrashOfBothSidesVoidsTheTrial() {
        trial.sides().forEach(side -> side.launches(PlantedLaunch::crash));
        assertThat(run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void aFailureInABlockThatWasCutShortIsKept() {
        trial.cutShort(2);
        candidate.launches(launch -> launch.block == 2 && launch.attempt == 1, PlantedLaunch::crash);
        assertThat(run().verdict()).isEqualTo(Verdict.INCORRECT);
    }

    @Test
    void theTimesOfABlockThatWasCutShortAreNot() {
        trial.cutShort(1);
        candidate.launches(launch -> launch.block == 1 && launch.attempt == 1, launch -> launch.tokenMs = 1);
        assertThat(run().score()).isCloseTo(0.2, within(1e-9));
    }

    @Test
    void aSaturatedClientVoidsTheTrial() {
        candidate.launches(launch -> launch.saturated = true);
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(result.summary()).contains("saturated");
    }

    @ParameterizedTest
    @CsvSource({"baseline, 1, INVALID", "candidate, 1, INVALID", "candidate, 2, INCORRECT"})
    void aVanishedDeviceIsTheCandidatesOnlyWhenItRecurs(String side, int times, Verdict expected) {
        trial.side(side).launches(launch -> launch.block <= times, launch -> launch.gpusAfter = 0);
        assertThat(run().verdict()).isEqualTo(expected);
    }

    @Test
    void runningOutOfTimeIsInconclusiveAndSaysWhatIsMissing() {
        trial.endAfter(2, Ending.Reason.TIME_BUDGET);
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result.scoreInterval()).isNull();
        assertThat(result.morePairsNeeded()).isEqualTo(4);
        assertThat(result.summary()).contains("fidelity was not run");
    }

    @Test
    void ownFailureIsInvalid() {
        trial.endAfter(0, Ending.Reason.OWN_FAILURE);
        assertThat(run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "20, -0.9"})
    void stoppingEarlyEarnsNothing(double tokenMs, double mostScore) {
        candidate.dialect = "ollama";
        candidate.launches(launch -> {
            launch.slowdown = 1;
            launch.tokenMs = tokenMs;
        });
        candidate.timedAnswers(answer -> answer.stopAfter(5));
        CompareResult result = run();
        assertThat(result.score()).isLessThan(mostScore + 1e-9);
        assertThat(result.verdict()).isIn(Verdict.EQUIVALENT, Verdict.SLOWER);
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("different numbers of tokens"));
    }

    @Test
    void aLongerAnswerIsComparedAtTheBaselinesCount() {
        baseline.timedAnswers(answer -> answer.stopAfter(10));
        assertThat(run().score()).isCloseTo(0.2, within(1e-9));
    }

    @Test
    void warnsOfABusyHostCachedTokensAndTwoSpeeds() {
        candidate.timedAnswers(answer -> answer.cachedTokens = 64);
        baseline.launches(launch -> {
            launch.foreignCores = 0.9;
            launch.tokenMs = launch.block % 3 == 0 ? 23 : 10;
        });
        assertThat(String.join("\n", run().warnings()))
                .contains("host was busy", "Cached-token counts differ", "baseline's launches fell into two speeds");
    }

    @ParameterizedTest
    @CsvSource({
        "itl_p99, 9, FASTER, PASSED, which the baseline breaks",
        "itl_p99, 7, OVER_BUDGET, FAILED, which the baseline breaks too",
        "ttft_p99, 5, OVER_BUDGET, FAILED, in tier 512",
        "ttft_p99, 50, FASTER, NOT_RUN, Not established",
        "memory, 999, OVER_BUDGET, FAILED, memory",
        "memory, 1000, FASTER, PASSED, memory",
        "gpu_memory, 1000000000, FASTER, NOT_RUN, not measured",
        "startup, 900, OVER_BUDGET, FAILED, startup",
        "startup, 2000, FASTER, PASSED, startup"
    })
    void holdsCeilings(String name, long limit, Verdict verdict, CheckOutcome.Status status, String words) {
        switch (name) {
            case "itl_p99" -> trial.spec.itlP99Ms = (double) limit;
            case "ttft_p99" -> trial.spec.ttftP99Ms = (double) limit;
            case "memory" -> trial.spec.memoryBytes = limit;
            case "gpu_memory" -> trial.spec.gpuMemoryBytes = limit;
            default -> trial.spec.startupMs = (double) limit;
        }
        candidate.inBlock(1, launch -> launch.startupMs = 600_000);
        CompareResult result = run();
        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.gates().get("ceilings").status()).isEqualTo(status);
        assertThat(result.gates().get("ceilings").summary()).contains(words);
        assertThat(result.summary().contains("not established")).isEqualTo(status == CheckOutcome.Status.NOT_RUN);
    }

    @Test
    void incorrectComesBeforeOverBudget() {
        trial.spec.memoryBytes = 1L;
        candidate.inBlock(5, PlantedLaunch::crash);
        assertThat(run().verdict()).isEqualTo(Verdict.INCORRECT);
    }

    @Test
    void refusesEvidenceOfALaterJudge() {
        trial.spec.judgeVersion = 99;
        assertThatThrownBy(this::run).hasMessageContaining("Upgrade");
    }
}
