package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import dev.paceproof.evidence.trial.ChoiceStatistics.Excess;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplerGateTest {
    private static final int TOKENS = PlantedSpec.TOKENS;
    private static final Excess NONE = new Excess(0, 0);

    private final PlantedTrial trial = PlantedTrial.compare();

    SamplerGateTest() {
        trial.spec.judgeVersion = 2;
        trial.spec.temperature = 0.7;
        trial.spec.requests = 75;
        trial.candidate().takes(0.8).timedAnswers(answer -> answer.partAfter(3));
    }

    /** Each token is this much more surprising, and this much more often a repeat, than expected. */
    private static Consumer<PlantedAnswer> choosing(int tokens, double surprise, double repeated) {
        return answer -> answer.choices = new ChoiceStatistics(
                tokens,
                new Excess(tokens * surprise, tokens * 1.3),
                NONE,
                NONE,
                NONE,
                new Excess(tokens * repeated, tokens * 0.1));
    }

    private Gate judged(Consumer<PlantedAnswer> baseline, Consumer<PlantedAnswer> candidate) {
        trial.baseline().timedAnswers(baseline);
        trial.candidate().timedAnswers(candidate);
        return Judges.compare(trial).gates().get("sampler");
    }

    private static List<Behaviour> untested(Gate gate) {
        return gate.untested().stream().map(Untested::code).toList();
    }

    @Test
    void anHonestSamplerPassesOnEveryToken() {
        Gate gate = judged(choosing(TOKENS, 0, 0), choosing(TOKENS, 0.005, 0));
        assertThat(gate.hasPassed()).isTrue();
        assertThat(gate.examined()).isEqualTo(new Gate.Examined(9000, Gate.Unit.TOKENS));
        assertThat(gate.covers()).containsExactly("sampling at temperature 0.7");
    }

    @ParameterizedTest
    @CsvSource({
        "0, -0.17, 0, true",
        "-0.3, -0.3, 0, false",
        "-0.3, -0.47, 0, true",
        "0, 0.47, 0, true",
        "0, 0.47, 0.3, false"
    })
    void theBaselineIsTheControlAndTheLossyBudgetWidensTheTolerance(
            double baseline, double candidate, double budget, boolean fails) {
        if (budget > 0) {
            trial.spec.lossy(budget);
        }
        assertThat(judged(choosing(TOKENS, baseline, 0), choosing(TOKENS, candidate, 0))
                        .hasFailed())
                .isEqualTo(fails);
    }

    @Test
    void aLargeLoadIsDrawnFrom() {
        trial.spec.minScoredAnswers = 3;
        assertThat(judged(choosing(TOKENS, 0, 0), choosing(TOKENS, 0, 0))
                        .examined()
                        .count())
                .isEqualTo(6 * 600);
    }

    @Test
    void tooFewOfTheBaselinesTokensAreUntested() {
        trial.spec.requests = 15;
        Gate gate = judged(choosing(TOKENS, 0, 0), choosing(TOKENS, 0, 0));
        assertThat(gate.excused()).isTrue();
        assertThat(untested(gate)).containsExactly(Behaviour.SAMPLED_LOAD);
    }

    @Test
    void aCandidateThatGivesTooFewTokensIsNotExcused() {
        Gate gate = judged(choosing(TOKENS, 0, 0), choosing(2, 0, 0));
        assertThat(gate.status()).isEqualTo(CheckOutcome.Status.NOT_RUN);
        assertThat(gate.excused()).isFalse();
    }

    @Test
    void aBaselineWithNoDistributionsLeavesItUntested() {
        assertThat(judged(_ -> {}, _ -> {}).untested())
                .singleElement()
                .matches(left -> left.reason().contains("no distributions"));
    }

    @ParameterizedTest
    @CsvSource({"false, true", "true, false"})
    void aFewAnswersOfNoiseFailUnlessTheBaselineHasSuchAnswers(boolean baselineToo, boolean fails) {
        Consumer<PlantedAnswer> noisy = choosing(TOKENS, 0, 0).andThen(answer -> {
            if (answer.number % 80 == 0) {
                answer.choices =
                        new ChoiceStatistics(TOKENS, new Excess(140, 980), NONE, new Excess(19, 18), NONE, NONE);
            }
        });
        assertThat(judged(baselineToo ? noisy : choosing(TOKENS, 0, 0), noisy).hasFailed())
                .isEqualTo(fails);
    }

    @Test
    void aGreedyWorkloadLeavesSamplingUntested() {
        trial.spec.temperature = 0;
        assertThat(untested(judged(_ -> {}, _ -> {}))).containsExactly(Behaviour.SAMPLED_LOAD);
    }

    @ParameterizedTest
    @CsvSource({
        "0, -0.1, -0.1, PASSED, true",
        "0, -0.1, 0, FAILED, false",
        "0, -0.01, 0, NOT_RUN, false",
        "0.7, -0.1, -0.1, PASSED, true",
        "0.7, -0.1, 0, FAILED, false",
        "0.7, -0.01, 0, PASSED, false"
    })
    void penaltiesAreCoveredOnlyWhereIgnoringThemWouldShow(
            double temperature, double baseline, double candidate, CheckOutcome.Status status, boolean covered) {
        trial.spec.temperature = temperature;
        trial.spec.extraBody.put("presence_penalty", Json.MAPPER.valueToTree(0.5));
        Gate gate = judged(choosing(TOKENS, 0, baseline), choosing(TOKENS, 0, candidate));
        assertThat(gate.status()).isEqualTo(status);
        assertThat(gate.covers().contains("the workload's penalties")).isEqualTo(covered);
        assertThat(untested(gate).contains(Behaviour.LOAD_PENALTIES)).isEqualTo(!covered && !gate.hasFailed());
    }
}
