package dev.paceproof.trial.launch;

import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Slicing;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.Objects;
import java.util.Optional;

/** Decides whether a trial's sides take turns. */
public final class Interleaving {
    private Interleaving() {}

    /** How the load of a pair is cut. Nothing where the sides run one after the other. */
    public static Optional<Slicing> of(TrialSpec spec, RuleSet rules) {
        if (!rules.asks(Procedure.TAKING_TURNS)
                || !(spec.plan() instanceof JobPlan.Compare)
                || spec.policy().untimed()) {
            return Optional.empty();
        }
        Slicing slicing = Slicing.of(spec.workload());
        boolean byDefault = spec.sides().stream().noneMatch(Side::launched)
                && !(slicing instanceof Slicing.Whole)
                && !maySwapModels(spec.sides().getFirst(), spec.sides().getLast());
        return Optional.of(slicing)
                .filter(_ -> Objects.requireNonNullElse(spec.policy().interleave(), byDefault));
    }

    /** One server with two models may have room for one, and would then load a model in every turn. */
    private static boolean maySwapModels(Side baseline, Side candidate) {
        return baseline.url().equals(candidate.url()) && !Objects.equals(baseline.model(), candidate.model());
    }

    /** A sentence for the plan, and for the start of a run. */
    public static String describe(Slicing slicing) {
        return switch (slicing) {
            case Slicing.Counted counted ->
                "The sides are interleaved: they take turns at " + counted.slices() + " slices of the load.";
            case Slicing.Open _ -> "The sides are interleaved: they take turns at slices of the load.";
            case Slicing.Whole(String reason) ->
                "The sides are interleaved, but each takes the whole load in one turn. It is not sliced, because "
                        + reason + ".";
        };
    }
}
