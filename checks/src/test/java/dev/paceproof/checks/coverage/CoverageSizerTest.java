package dev.paceproof.checks.coverage;

import static dev.paceproof.evidence.trial.CoveragePart.LADDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.checks.coverage.CoveragePlan.Item;
import dev.paceproof.checks.coverage.CoverageSizer.Probed;
import dev.paceproof.checks.coverage.CoverageSizer.Prober;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.load.dialect.Probe;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.spec.read.WorkloadReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The baseline here is a function from a probe to its time, so no test waits. */
class CoverageSizerTest {
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());
    private static final int CONTEXT_TOKENS = 8192;

    private static final Planner STORIES = stories();

    private static Planner stories() {
        try (Simulator simulator = Simulator.start("--ttft-ms", "0", "--token-ms", "0");
                Server server = Server.at(simulator.url(), new TreeMap<>())) {
            return Planner.fit(
                    WORKLOAD,
                    server,
                    Probe.capabilities(server, null, WORKLOAD.request(), Duration.ofMinutes(1)),
                    0,
                    false);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CoveragePlan plan(@Nullable Long budgetMs, Prober baseline) throws InterruptedException {
        return CoverageSizer.plan(
                new CoverageSteps(STORIES, WORKLOAD.request(), _ -> true, "nonce", 0, 1),
                baseline,
                new CoverageSizer.Terms(budgetMs, 1 << 19, CONTEXT_TOKENS, ScoringMethod.PROMPT_LOGPROBS, true));
    }

    /** It reads a prompt twenty times as fast as it writes. */
    private static Probed answer(CoverageStep step, double outputTokenMs) {
        CoverageStep.Question question = step.questions().getFirst();
        return new Probed.Answered(
                outputTokenMs * (question.promptTokens() / 20.0 + question.maxTokens()), question.promptTokens());
    }

    private static int promptTokens(CoverageStep step) {
        return step.questions().getFirst().promptTokens();
    }

    private static List<Integer> rungs(CoveragePlan plan) {
        return plan.items().stream()
                .filter(item -> item.part() == LADDER)
                .map(Item::promptTokens)
                .toList();
    }

    @Test
    void withNoBudgetEveryPartIsTakenAndTheLadderDoublesToTheContext() throws Exception {
        CoveragePlan plan = plan(null, step -> answer(step, 1000));

        assertThat(plan.items()).extracting(Item::part).containsOnly(CoveragePart.values());
        assertThat(rungs(plan)).startsWith(288, 544, 1056, 2080, 4128).hasSize(6);
        assertThat(rungs(plan).getLast()).isBetween(CONTEXT_TOKENS * 19 / 20, CONTEXT_TOKENS);
    }

    @Test
    void aSlowBaselineGetsTheCheapPartsAndNoLongAnswer() throws Exception {
        assertThat(plan(15_000L, step -> answer(step, 30)).items())
                .extracting(Item::part)
                .contains(CoveragePart.STOP_STRINGS, CoveragePart.CONSTRAINED_JSON)
                .doesNotContain(CoveragePart.LONG_ANSWER);
    }

    @Property(tries = 30, seed = "1")
    void thePlanKeepsItsBudgetAtAnyPace(
            @ForAll @IntRange(min = 1, max = 2000) int tenthsOfMsAToken,
            @ForAll @IntRange(min = 15, max = 600) int budgetSeconds)
            throws Exception {
        assertThat(plan(1000L * budgetSeconds, step -> answer(step, tenthsOfMsAToken / 10.0))
                        .expectedMs())
                .isLessThanOrEqualTo(1000L * budgetSeconds);
    }

    @Test
    void theLimitThatARefusalNamesEndsTheLadder() throws Exception {
        CoveragePlan plan = plan(null, step -> promptTokens(step) > 3000 ? new Probed.Refused(3000) : answer(step, 1));

        assertThat(rungs(plan).getLast()).isBetween(2700, 3000);
        assertThat(plan.items()).filteredOn(Item::atLimit).hasSize(1);
    }

    @Test
    void aRefusalThatNamesNoLimitIsTriedLower() throws Exception {
        assertThat(rungs(plan(null, step -> promptTokens(step) > 3000 ? new Probed.Refused(null) : answer(step, 1)))
                        .getLast())
                .isBetween(2081, 3000);
    }

    @Test
    void aServerThatCutsPromptsInSilenceIsAskedForNoMoreThanItReads() throws Exception {
        CoveragePlan plan =
                plan(null, step -> promptTokens(step) > 1500 ? new Probed.Answered(1, 1500) : answer(step, 1));

        assertThat(rungs(plan).getLast()).isBetween(1200, 1500);
    }

    @Test
    void aBaselineThatAnswersNoProbeGetsNoPass() throws Exception {
        assertThat(plan(15_000L, _ -> new Probed.Lost()).items()).isEmpty();
    }
}
