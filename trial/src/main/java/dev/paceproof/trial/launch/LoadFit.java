package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.load.schedule.Slots;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Cuts the timed load to what a time budget holds.
 *
 * <p>A launch's time is taken as a fixed part, and a time for each wave: one request in every slot. The warm-up gives the second,
 * so the size is known before the first timed request. Only the number of timed requests is ever cut, and never below the answers
 * that the gates need, so no check is weakened and each request stays what was asked for.
 */
public final class LoadFit {
    /** The rest is kept for the checks that run once, and for scoring. */
    private static final double SHARE_FOR_LAUNCHES = 0.7;

    /** The two rounds of canaries after the load take about as long as the one before it. */
    private static final int CANARY_ROUNDS = 3;

    /** What a load that must be cut is sized for, as a multiple of the fewest launches: room for one more decision. */
    private static final double ROOM = 1.5;

    /** How long the parts of a launch take. */
    public record Pace(long fixedMs, double waveMs) {
        /** Nothing for a launch with no warm-up. */
        public static Optional<Pace> of(Launch launch, Workload workload) {
            int requests = launch.requests(Phase.WARMUP).size();
            if (requests == 0) {
                return Optional.empty();
            }
            long warmupMs = durationMs(launch, Phase.WARMUP);
            return Optional.of(new Pace(
                    launch.record().times().startupMs()
                            + CANARY_ROUNDS * durationMs(launch, Phase.CANARY_BEFORE)
                            + warmupMs,
                    Math.max(1, warmupMs) / (double) Math.ceilDiv(requests, slots(workload))));
        }

        private static long durationMs(Launch launch, Phase phase) {
            PhaseRecord record = launch.record().phases().get(phase);
            return record == null ? 0 : record.durationUs() / 1000;
        }

        public long loadMs(Workload workload, int requests) {
            return (long) (waveMs * Math.ceilDiv(requests, slots(workload)));
        }
    }

    private LoadFit() {}

    /** A qualification's and a round's figures are published for their workload, and a schedule or a duration sets its own time. */
    public static boolean applies(TrialSpec spec, RuleSet rules) {
        Traffic traffic = spec.workload().traffic();
        return rules.asks(Procedure.LOAD_FITS_BUDGET)
                && (spec.plan() instanceof JobPlan.Compare || spec.plan() instanceof Ablation)
                && spec.policy().maxTimeMs() != null
                && !spec.policy().untimed()
                && !spec.policy().wholeLoad()
                && traffic.requests() != null
                && traffic.durationMs() == null
                && !traffic.scheduled()
                && traffic.rampToConcurrency() == null;
    }

    /** The timed requests of each launch; nothing where the workload stays whole. */
    public static OptionalInt requests(TrialSpec spec, RuleSet rules, Pace pace) {
        if (!applies(spec, rules)) {
            return OptionalInt.empty();
        }
        Workload workload = spec.workload();
        int asked = requireNonNull(workload.traffic().requests());
        double launchMs = SHARE_FOR_LAUNCHES
                * requireNonNull(spec.policy().maxTimeMs())
                / LaunchCounts.of(spec, rules).fewest();
        if (pace.fixedMs() + pace.loadMs(workload, asked) <= launchMs) {
            return OptionalInt.empty();
        }
        long waves = (long) ((launchMs / ROOM - pace.fixedMs()) / pace.waveMs());
        long fitted = Math.max(waves, Math.ceilDiv(fewestRequests(spec, rules), slots(workload))) * slots(workload);
        return fitted < asked ? OptionalInt.of((int) fitted) : OptionalInt.empty();
    }

    /** The answers that a pair must give to be scored, every tier, and two waves. */
    private static int fewestRequests(TrialSpec spec, RuleSet rules) {
        Workload workload = spec.workload();
        TrialSpec least = spec.with(workload.withRequests(1));
        int answers = 1
                + (spec.plan() instanceof Ablation
                        ? BlockPlan.screenTopUp(least, rules)
                        : BlockPlan.firstTopUp(least, rules));
        return Math.max(
                Math.max(answers, BlockPlan.requestsForRiders(spec, rules)),
                workload.prompts().turns()
                        * Math.max(
                                2 * slots(workload),
                                workload.prompts().tierNames().size()));
    }

    private static int slots(Workload workload) {
        return new Slots(workload.traffic()).expectedPeak();
    }
}
