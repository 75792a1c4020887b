package dev.paceproof.trial.launch;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.search.StepLocator;

/**
 * How many launches a job takes. A flake or a finalist that fails can take it past its most.
 *
 * @param loaded those of the fewest that serve the workload
 */
public record LaunchCounts(int loaded, int fewest, int most) {
    public static LaunchCounts of(TrialSpec spec, RuleSet rules) {
        Policy policy = spec.policy();
        int scoring = rules.asks(Procedure.BASELINE_LAST) && !policy.quick() && !policy.untimed() ? 0 : 1;
        int min = policy.fewestPairs();
        int max = policy.mostPairs();
        return switch (spec.plan()) {
            case JobPlan.Compare _ -> new LaunchCounts(2 * min, 2 * min, 2 * max + scoring);
            case TryPlan plan ->
                new LaunchCounts(1, plan.memory() == null ? 2 : 1, 3 + 2 * max + (plan.original() == null ? 0 : 2));
            case BisectPlan plan -> {
                int looks = 32 - Integer.numberOfLeadingZeros(plan.versions().size() - 2);
                yield new LaunchCounts(
                        4 * min + looks,
                        4 * min + looks,
                        4 * max + 2 * StepLocator.mostLooks(plan.versions().size()));
            }
            case TunePlan plan -> new LaunchCounts(2 + 2 * min, 2 + 2 * min, plan.maxLaunches());
            case Ablation plan -> of(spec, plan, rules.asks(Procedure.FINALISTS_IN_TURN), scoring);
            case JobPlan.CampaignRound plan -> of(spec, plan.ablation(), false, scoring);
            case Qualification plan -> {
                int block = plan.references().size() + 1;
                int later = (spec.sides().getFirst().launched() ? 2 : 1)
                                * plan.startup().states().size()
                                * plan.startup().repeats()
                        + (spec.sides().getLast().launched() ? 2 : 1);
                yield new LaunchCounts(block * min, block * min + later, block * max + later + scoring);
            }
        };
    }

    private static LaunchCounts of(TrialSpec spec, Ablation plan, boolean leaderFirst, int scoring) {
        int screen = spec.sides().size() + 1;
        int block = plan.finalists() == 0 ? 0 : plan.finalists() + 1;
        // The others join a leader that went first, and then need launches of the baseline after its last.
        int alone = leaderFirst && plan.finalists() > 1 ? spec.policy().minPairs() : 0;
        int fewest = screen + (alone > 0 ? 2 : block) * spec.policy().minPairs();
        return new LaunchCounts(
                fewest, fewest, screen + block * spec.policy().maxPairs() + alone + Math.min(scoring, block));
    }
}
