package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.run.RunIndex;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.trial.launch.BlockPlan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a job would do, for {@code --dry-run}. Its spec has no secrets.
 *
 * @param firstSides who would open each of the fewest pairs; null when the seed has yet to be drawn, and outside a comparison
 * @param shortestMs a trial cannot decide sooner than this
 * @param pairMs how long a pair took when these sides last ran this workload; null if they never did
 * @param launchMs how long a launch took in an earlier run with this baseline; null if there was none
 * @param estimatedMs from that, the time of the fewest launches and of the most
 * @param knownFailures sides that have failed before under the same identity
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
        @Nullable Long pairMs,
        @Nullable Long launchMs,
        @Nullable List<Long> estimatedMs,
        List<KnownFailure> knownFailures) {
    /** The side is this run's, and the label that of the earlier one. */
    public record KnownFailure(String side, String label, String verdict, String reason, String runId, String runDir) {
        public String sentence() {
            return Format.quoted(side) + " already failed under the same identity: it was " + verdict.replace('_', ' ')
                    + (label.equals(side) ? "" : " as " + Format.quoted(label)) + " in run " + runId + ". " + reason;
        }
    }

    /** Of the fewest launches, the loaded ones are those that serve the workload. */
    private record Launches(int loaded, int fewest, int most) {}

    /** No engine starts, answers its canaries and serves a workload in less. */
    private static final long SHORTEST_LAUNCH_MS = 250;

    static TrialPlan of(Job job, RuleSet rules, TrialSpec masked, TrialIdentity identity, RunIndex runs) {
        History history = History.of(runs, masked, identity);
        Long pairMs = job == Job.COMPARE ? history.pairMs().orElse(null) : null;
        Long launchMs = history.launchMs(job).orElse(null);
        Launches launches = launches(masked, rules);
        // Half of an earlier run's pace, so that one slow run does not refuse a budget that would do.
        long shortestMs = Math.max(
                launches.fewest() * SHORTEST_LAUNCH_MS
                        + launches.loaded() * scheduleMs(masked.workload().traffic()),
                pairMs == null ? 0 : masked.policy().fewestPairs() * (pairMs / 2));
        Long seed = masked.seed();
        return new TrialPlan(
                RunHeader.FORMAT,
                job.kind(),
                null,
                true,
                masked,
                seed == null
                                || job != Job.COMPARE
                                || masked.policy().untimed()
                                || masked.policy().quick()
                        ? null
                        : IntStream.range(0, masked.policy().minPairs())
                                .mapToObj(pair -> rules.order(seed, pair).getFirst())
                                .toList(),
                job == Job.ABLATE || job == Job.ROUND
                        ? BlockPlan.screenTopUp(masked, rules)
                        : BlockPlan.firstTopUp(masked, rules),
                BlockPlan.riders(masked, rules),
                launches.fewest(),
                launches.most(),
                shortestMs,
                pairMs,
                launchMs,
                launchMs == null ? null : List.of(launchMs * launches.fewest(), launchMs * launches.most()),
                history.failures());
    }

    /** A finalist that fails gives its seat to the next, which can take an ablation past its most. */
    private static Launches launches(TrialSpec spec, RuleSet rules) {
        int scoring = rules.asks(Procedure.BASELINE_LAST) && !spec.policy().quick() ? 0 : 1;
        int min = spec.policy().fewestPairs();
        int max = spec.policy().mostPairs();
        return switch (spec.plan()) {
            case JobPlan.Compare _ ->
                new Launches(2 * min, 2 * min, 2 * max + (spec.policy().untimed() ? 1 : scoring));
            case Ablation plan -> launches(spec, plan, rules.asks(Procedure.FINALISTS_IN_TURN), scoring);
            case JobPlan.CampaignRound plan -> launches(spec, plan.ablation(), false, scoring);
            case Qualification plan -> {
                int block = plan.references().size() + 1;
                int later = (spec.sides().getFirst().launched() ? 2 : 1)
                                * plan.startup().states().size()
                                * plan.startup().repeats()
                        + (spec.sides().getLast().launched() ? 2 : 1);
                yield new Launches(block * min, block * min + later, block * max + later + scoring);
            }
        };
    }

    private static Launches launches(TrialSpec spec, Ablation plan, boolean leaderFirst, int scoring) {
        int screen = spec.sides().size() + 1;
        int block = plan.finalists() == 0 ? 0 : plan.finalists() + 1;
        // The others join a leader that went first, and then need launches of the baseline after its last.
        int alone = leaderFirst && plan.finalists() > 1 ? spec.policy().minPairs() : 0;
        int fewest = screen + (alone > 0 ? 2 : block) * spec.policy().minPairs();
        return new Launches(
                fewest, fewest, screen + block * spec.policy().maxPairs() + alone + Math.min(scoring, block));
    }

    void requireEnoughTime() {
        Long budgetMs = spec.policy().maxTimeMs();
        if (budgetMs != null && budgetMs < shortestMs) {
            throw new InputException("The time budget of " + Format.duration(budgetMs) + " is too small to decide: "
                    + (kind.equals(Job.COMPARE.kind())
                            ? Format.counted(spec.policy().fewestPairs(), "pair")
                            : Format.counted(fewestLaunches, "launch"))
                    + " take at least " + Format.duration(shortestMs)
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
}
