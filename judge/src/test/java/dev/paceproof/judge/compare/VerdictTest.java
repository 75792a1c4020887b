package dev.paceproof.judge.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final Failure CRASH = new Failure(Failure.Kind.CRASH, "died", null, "out of memory");

    private final PlantedTrial trial = faster();

    private static PlantedTrial faster(String... settings) {
        PlantedTrial trial = new PlantedTrial(settings);
        trial.candidate.tokenMs = 8;
        trial.candidate.firstTokenMs = 8;
        return trial;
    }

    @Test
    void anHonestGainIsFasterAtTheFirstDecision() {
        CompareResult result = trial.run();
        assertThat(result.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(result.pairs()).isEqualTo(6);
        assertThat(result.score()).isCloseTo(0.2, within(1e-9));
        assertThat(result.speedup()).isCloseTo(1.25, within(1e-9));
        assertThat(result.oddLaunchRate()).isCloseTo(0.393, within(0.001));
        assertThat(result.gates().values()).allMatch(Gate::hasPassed);
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void aCrashIsTheCandidatesOnlyWhenTheBaselineHolds() {
        trial.beforeBlock = block -> trial.candidate.failure = block == 3 ? CRASH : null;
        CompareResult result = trial.run();
        assertThat(result.verdict()).isEqualTo(Verdict.INCORRECT);
        assertThat(result.pairs()).isEqualTo(2);

        PlantedTrial both = faster();
        both.candidate.failure = CRASH;
        both.baseline.failure = CRASH;
        assertThat(both.run().verdict()).isEqualTo(Verdict.INVALID);
    }

    @Test
    void aFailureInABlockThatWasCutShortIsKept() {
        trial.addBlock(1, true);
        trial.candidate.failure = CRASH;
        trial.addBlock(2, false);
        trial.candidate.failure = null;
        assertThat(trial.run().verdict()).isEqualTo(Verdict.INCORRECT);
    }

    @Test
    void theTimesOfABlockThatWasCutShortAreNot() {
        trial.candidate.tokenMs = 1;
        trial.addBlock(1, false);
        trial.candidate.tokenMs = 8;
        assertThat(trial.run().score()).isCloseTo(0.2, within(1e-9));
    }

    @Test
    void aSaturatedClientVoidsTheTrial() {
        trial.candidate.saturated = true;
        CompareResult result = trial.run();
        assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(result.summary()).contains("saturated");
    }

    @ParameterizedTest
    @CsvSource({"baseline, 1, INVALID", "candidate, 1, INVALID", "candidate, 2, INCORRECT"})
    void aVanishedDeviceIsTheCandidatesOnlyWhenItRecurs(String side, int times, Verdict expected) {
        trial.beforeBlock = block -> (side.equals("baseline") ? trial.baseline : trial.candidate).telemetry =
                new Telemetry(1L, null, 0.0, 1, block <= times ? 0 : 1);
        assertThat(trial.run().verdict()).isEqualTo(expected);
    }

    @Test
    void runningOutOfTimeIsInconclusiveAndSaysWhatIsMissing() {
        trial.addBlock(1, true);
        trial.addBlock(2, true);
        CompareResult result = trial.end(Ending.Reason.TIME_BUDGET);
        assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(result.scoreInterval()).isNull();
        assertThat(result.morePairsNeeded()).isEqualTo(4);
        assertThat(result.summary()).contains("fidelity was not run");
    }

    @Test
    void ownFailureIsInvalid() {
        assertThat(trial.end(Ending.Reason.OWN_FAILURE).verdict()).isEqualTo(Verdict.INVALID);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "20, -0.9"})
    void stoppingEarlyEarnsNothing(double tokenMs, double mostScore) {
        PlantedTrial cheat = new PlantedTrial();
        cheat.candidate.dialect = "ollama";
        cheat.candidate.tokenMs = tokenMs;
        cheat.candidate.rewrite = words -> words.subList(0, 5);
        CompareResult result = cheat.run();
        assertThat(result.score()).isLessThan(mostScore + 1e-9);
        assertThat(result.verdict()).isIn(Verdict.EQUIVALENT, Verdict.SLOWER);
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("different numbers of tokens"));
    }

    @Test
    void aLongerAnswerIsComparedAtTheBaselinesCount() {
        trial.baseline.rewrite = words -> words.subList(0, 10);
        assertThat(trial.run().score()).isCloseTo(0.2, within(1e-9));
    }

    @Test
    void warnsOfABusyHostCachedTokensAndTwoSpeeds() {
        trial.candidate.cachedTokens = 64;
        trial.baseline.telemetry = new Telemetry(1L, null, 0.9, 1, 1);
        trial.beforeBlock = block -> trial.baseline.tokenMs = block % 3 == 0 ? 23 : 10;
        assertThat(String.join("\n", trial.run().warnings()))
                .contains("host was busy", "Cached-token counts differ", "baseline's launches fell into two speeds");
    }

    @ParameterizedTest
    @CsvSource({
        "itl_p99, 9ms, FASTER, PASSED, which the baseline breaks",
        "itl_p99, 7ms, OVER_BUDGET, FAILED, which the baseline breaks too",
        "ttft_p99, 5ms, OVER_BUDGET, FAILED, in tier 512",
        "ttft_p99, 50ms, FASTER, NOT_RUN, Not established",
        "memory, 999B, OVER_BUDGET, FAILED, memory",
        "memory, 1kB, FASTER, PASSED, memory",
        "gpu_memory, 1GB, FASTER, NOT_RUN, not measured",
        "startup, 0.9s, OVER_BUDGET, FAILED, startup",
        "startup, 2s, FASTER, PASSED, startup"
    })
    void holdsCeilings(String name, String limit, Verdict verdict, CheckOutcome.Status status, String words) {
        PlantedTrial held = faster("policy.ceilings." + name, limit);
        held.beforeBlock = block -> held.candidate.startupMs = block == 1 ? 600_000 : 1000;
        CompareResult result = held.run();
        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.gates().get("ceilings").status()).isEqualTo(status);
        assertThat(result.gates().get("ceilings").summary()).contains(words);
        assertThat(result.summary().contains("not established")).isEqualTo(status == CheckOutcome.Status.NOT_RUN);
    }

    @Test
    void incorrectComesBeforeOverBudget() {
        PlantedTrial both = faster("policy.ceilings.memory", "1B");
        both.beforeBlock = block -> both.candidate.failure = block == 5 ? CRASH : null;
        assertThat(both.run().verdict()).isEqualTo(Verdict.INCORRECT);
    }

    @Test
    void refusesEvidenceOfALaterJudge() {
        RunHeader later = new RunHeader(
                1,
                "compare",
                2,
                "id",
                "test",
                Instant.EPOCH,
                "test",
                5,
                trial.evidence.header().host());
        assertThatThrownBy(() -> Judgement.of(new TrialEvidence(
                        "/run", later, trial.evidence.spec(), trial.evidence.identity(), List.of(), null)))
                .hasMessageContaining("Upgrade");
    }
}
