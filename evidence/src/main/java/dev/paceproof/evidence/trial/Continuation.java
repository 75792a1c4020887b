package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's decision that a run goes on: under another budget, or without the launches that made it invalid.
 *
 * @param afterOutcome the run's verdict or outcome until then, or {@code unfinished}
 * @param afterBlock the last block that counted until then; 0 for none
 * @param elapsedMs the run's working time until then
 * @param outOfTime whether its time budget had ended it
 */
public record Continuation(
        Instant at,
        String afterOutcome,
        int afterBlock,
        int afterLaunches,
        long elapsedMs,
        boolean outOfTime,
        Budget before,
        Budget after,
        List<SetAside> setAside) {

    /**
     * The parts of a spec that say how far a run goes. They change neither what a block measures nor how it is judged.
     *
     * @param finalists null outside an ablation
     */
    public record Budget(
            boolean quick,
            int maxPairs,
            @Nullable Long maxTimeMs,
            @Nullable Integer finalists) {
        public static Budget of(TrialSpec spec) {
            Policy policy = spec.policy();
            return new Budget(
                    policy.quick(),
                    policy.maxPairs(),
                    policy.maxTimeMs(),
                    spec.plan() instanceof Ablation plan ? plan.finalists() : null);
        }

        public TrialSpec appliedTo(TrialSpec spec) {
            TrialSpec budgeted = spec.with(spec.policy().withBudget(quick, maxPairs, maxTimeMs));
            return finalists != null && spec.plan() instanceof Ablation plan
                    ? budgeted.with(new Ablation(finalists, plan.factors(), plan.levels()))
                    : budgeted;
        }
    }
}
