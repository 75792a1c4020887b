package dev.paceproof.trial.compare;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.evidence.DamagedEvidenceException;
import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.evidence.RunIndex;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Traffic;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.LaunchOrder;
import dev.paceproof.core.trial.TrialFiles;
import dev.paceproof.core.trial.TrialIdentity;
import dev.paceproof.core.verdict.CompareResult;
import dev.paceproof.trial.launch.BlockPlan;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison would do, for {@code --dry-run}. Its spec has no secrets.
 *
 * @param firstSides who would open each of the fewest pairs; null when the seed has yet to be drawn
 * @param shortestMs a trial cannot decide sooner than this
 * @param pairMs how long a pair took when these sides last ran this workload; null if they never did
 */
public record TrialPlan(
        int format,
        String kind,
        @Nullable String runDir,
        boolean dryRun,
        TrialSpec spec,
        @Nullable List<String> firstSides,
        int topUpRequests,
        int riders,
        int fewestLaunches,
        int mostLaunches,
        long shortestMs,
        @Nullable Long pairMs) {

    /** No engine starts, answers its canaries and serves a workload in less. */
    private static final long SHORTEST_LAUNCH_MS = 250;

    private static final int RUNS_TO_SEARCH = 50;

    static TrialPlan of(TrialSpec masked, TrialIdentity identity, RunIndex runs) {
        Policy policy = masked.policy();
        Long pairMs = runs.all().stream()
                .limit(RUNS_TO_SEARCH)
                .flatMap(run -> pairMs(run, masked, identity).stream())
                .findFirst()
                .orElse(null);
        // Half of an earlier run's pace, so that one slow run does not refuse a budget that would do.
        long shortestPairMs = Math.max(
                2 * (SHORTEST_LAUNCH_MS + scheduleMs(masked.workload().traffic())), pairMs == null ? 0 : pairMs / 2);
        Long seed = masked.seed();
        return new TrialPlan(
                RunHeader.FORMAT,
                TrialFiles.KIND,
                null,
                true,
                masked,
                seed == null
                        ? null
                        : IntStream.range(0, policy.minPairs())
                                .mapToObj(pair -> LaunchOrder.of(seed, pair).getFirst())
                                .toList(),
                BlockPlan.topUp(masked, 0),
                BlockPlan.riders(masked),
                2 * policy.minPairs(),
                2 * policy.maxPairs() + 1,
                policy.minPairs() * shortestPairMs,
                pairMs);
    }

    void requireEnoughTime() {
        Long budgetMs = spec.policy().maxTimeMs();
        if (budgetMs != null && budgetMs < shortestMs) {
            throw new InputException("The time budget of " + Format.duration(budgetMs) + " is too small to decide: "
                    + Format.counted(spec.policy().minPairs(), "pair") + " take at least " + Format.duration(shortestMs)
                    + ". Raise --max-time (policy.max_time), or lighten the workload.");
        }
    }

    private static long scheduleMs(Traffic traffic) {
        Integer requests = traffic.requests();
        Double rate = traffic.ratePerS();
        Long durationMs = traffic.durationMs();
        if (requests == null) {
            return durationMs == null || traffic.arrivals() == Traffic.Arrivals.TRACE ? 0 : durationMs;
        }
        long arrivalsMs = rate == null
                ? 0
                : (long) (1000.0 * (requests - 1) / Math.max(rate, requireNonNullElse(traffic.rampToRatePerS(), rate)));
        return Math.min(arrivalsMs, requireNonNullElse(durationMs, Long.MAX_VALUE));
    }

    private static Optional<Long> pairMs(RunFolder run, TrialSpec spec, TrialIdentity identity) {
        try {
            if (!run.header().kind().equals(TrialFiles.KIND)
                    || !run.has(RunFolder.RESULT)
                    || !new TrialFiles(run).identity().sides().equals(identity.sides())) {
                return Optional.empty();
            }
            TrialSpec earlier = run.read(RunFolder.SPEC, TrialSpec.class);
            CompareResult result = run.read(RunFolder.RESULT, CompareResult.class);
            boolean alike = earlier.workload().equals(spec.workload())
                    && earlier.checks().sameSize(spec.checks())
                    && BlockPlan.topUp(earlier, 0) == BlockPlan.topUp(spec, 0);
            return alike && result.pairs() > 0
                    ? Optional.of(result.time().totalMs() / result.pairs())
                    : Optional.empty();
        } catch (DamagedEvidenceException | InputException e) {
            return Optional.empty();
        }
    }
}
