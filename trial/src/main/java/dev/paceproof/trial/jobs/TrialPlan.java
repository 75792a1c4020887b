package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.repeats.HostingWarnings;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.TimePart;
import dev.paceproof.load.workload.LoadSample;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.Interleaving;
import dev.paceproof.trial.launch.LaunchCounts;
import dev.paceproof.trial.launch.LoadFit;
import dev.paceproof.trial.runs.RunIndex;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job would do, for {@code --dry-run}. Its spec has no secrets.
 *
 * @param firstSides who would open each of the fewest pairs; null when the seed has yet to be drawn, and outside a comparison
 * @param shortestMs a trial cannot decide sooner than this
 * @param pairMs how long a pair took when these sides last ran this workload; null if they never did
 * @param launchMs how long a launch took in an earlier run with this baseline; null if there was none
 * @param estimatedMs from that, the time of the fewest launches and of the most
 * @param phasesMs how the latest run with this baseline and workload spent its time; null if there was none
 * @param fittedRequests the timed requests of a launch that the time budget would hold; null where all fit, or the pace is not known
 * @param fitsLoad whether the run may cut its timed load to fit the time budget
 * @param interleaving how the sides would take turns; null if they would not
 * @param footprint null where the number of requests depends on the server's speed
 * @param workload what the first requests would be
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
        @Nullable SortedMap<TimePart, Long> phasesMs,
        @Nullable Integer fittedRequests,
        boolean fitsLoad,
        @Nullable String interleaving,
        @Nullable Footprint footprint,
        List<String> warnings,
        List<KnownFailure> knownFailures,
        LoadSample.Preview workload) {
    /** What the host offers to Paceproof itself. */
    record Room(long heapBytes, long freeDiskBytes) {}
    /** The side is this run's, and the label that of the earlier one. */
    public record KnownFailure(String side, String label, String verdict, String reason, String runId, String runDir) {
        public String sentence() {
            return Format.quoted(side) + " already failed under the same identity: it was " + verdict.replace('_', ' ')
                    + (label.equals(side) ? "" : " as " + Format.quoted(label)) + " in run " + runId + ". " + reason;
        }
    }

    /** No engine starts, answers its canaries and serves a workload in less. */
    private static final long SHORTEST_LAUNCH_MS = 250;

    static TrialPlan of(Job job, RuleSet rules, TrialSpec masked, TrialIdentity identity, RunIndex runs, Room room) {
        History history = History.of(runs, masked, identity);
        Long pairMs = job == Job.COMPARE ? history.pairMs().orElse(null) : null;
        Long launchMs = history.launchMs(job).orElse(null);
        LaunchCounts launches = LaunchCounts.of(masked, rules);
        Optional<LoadFit.Pace> pace = masked.policy().maxTimeMs() == null ? Optional.empty() : history.pace();
        OptionalInt fitted =
                pace.map(known -> LoadFit.requests(masked, rules, known)).orElse(OptionalInt.empty());
        if (fitted.isPresent()) {
            launchMs = pace.orElseThrow().fixedMs() + pace.orElseThrow().loadMs(masked.workload(), fitted.getAsInt());
            pairMs = job == Job.COMPARE ? Long.valueOf(2 * launchMs) : null;
        }
        // Half of an earlier run's pace, so that one slow run does not refuse a budget that would do.
        long shortestMs = Math.max(
                launches.fewest() * SHORTEST_LAUNCH_MS
                        + launches.loaded() * scheduleMs(masked.workload().traffic()),
                pairMs == null ? 0 : masked.policy().fewestPairs() * (pairMs / 2));
        int topUp = job == Job.ABLATE || job == Job.ROUND
                ? BlockPlan.screenTopUp(masked, rules)
                : BlockPlan.firstTopUp(masked, rules);
        Long seed = masked.seed();
        LoadSample sample = LoadSample.of(
                fitted.isPresent() ? masked.workload().withRequests(fitted.getAsInt()) : masked.workload(),
                requireNonNullElse(seed, 0L));
        Optional<Footprint> footprint = Footprint.of(masked, sample, topUp, launches);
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
                topUp,
                BlockPlan.riders(masked, rules),
                launches.fewest(),
                launches.most(),
                shortestMs,
                pairMs,
                launchMs,
                launchMs == null ? null : List.of(launchMs * launches.fewest(), launchMs * launches.most()),
                history.phasesMs().orElse(null),
                fitted.isPresent() ? Integer.valueOf(fitted.getAsInt()) : null,
                LoadFit.applies(masked, rules),
                Interleaving.of(masked, rules).map(Interleaving::describe).orElse(null),
                footprint.orElse(null),
                Stream.concat(
                                footprint.stream()
                                        .flatMap(needs ->
                                                needs.requireRoom(room.heapBytes(), room.freeDiskBytes()).stream()),
                                HostingWarnings.unhashedModels(masked, identity).stream())
                        .toList(),
                history.failures(),
                sample.preview());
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
