package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.DamageFigures.Estimate;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Holds a lossy candidate's figures on damage to the budget that the spec declares. */
final class DamageBudgetGate {
    static final GateRule RULE = GateRule.single(
            GateId.DAMAGE,
            GateRule.Need.PASS,
            sides -> Optional.ofNullable(sides.policy().damageBudget()).map(budget -> judge(sides, budget)));

    /** A floor must not be gone below, and any other limit not above. */
    private record Limit(
            String name,
            double limit,
            boolean floor,
            @Nullable Estimate estimate,
            DoubleFunction<String> amount) {
        boolean brokenBy(double value) {
            return floor ? value < limit : value > limit;
        }

        String words(Estimate measured) {
            return name + " is " + amount.apply(measured.value()) + ", against at " + (floor ? "least " : "most ")
                    + amount.apply(limit);
        }
    }

    private DamageBudgetGate() {}

    private static Gate judge(Comparison sides, DamageBudget budget) {
        int answers = GreedyFidelityGate.greedyAnswers(sides).size();
        // A few answers can be far from the mean, so nothing is decided before all that a pass needs are in.
        if (answers < sides.policy().minScoredAnswers()
                || !sides.sample().unscored().isEmpty()) {
            return Gate.notRun("Not all the answers that it needs have been scored.")
                    .examining(0, Gate.Unit.ANSWERS);
        }
        List<String> broken = new ArrayList<>();
        List<String> unmeasured = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        List<String> close = new ArrayList<>();
        for (Limit limit : limits(Damage.of(sides), budget)) {
            Estimate measured = limit.estimate();
            if (measured == null) {
                unmeasured.add(limit.name());
            } else if (limit.brokenBy(measured.value())) {
                broken.add(limit.words(measured));
            } else {
                kept.add(limit.words(measured));
                if (measured.interval() == null || measured.interval().stream().anyMatch(limit::brokenBy)) {
                    close.add(limit.name());
                }
            }
        }
        Gate gate = !broken.isEmpty()
                ? Gate.failed("The damage is over its budget: " + String.join("; ", broken) + ".", null)
                : !unmeasured.isEmpty()
                        ? Gate.notRun(
                                "The budget limits what could not be measured: " + String.join(", ", unmeasured) + ".")
                        : Gate.passed("The damage is within its budget: " + String.join("; ", kept) + ".");
        if (gate.hasPassed() && !close.isEmpty()) {
            gate = gate.leaving(
                    Untested.Behaviour.DAMAGE_BUDGET,
                    "The interval reaches past the budget for " + String.join(" and ", close)
                            + ". More answers or tasks would settle it.");
        }
        return gate.examining(answers, Gate.Unit.ANSWERS);
    }

    private static List<Limit> limits(DamageFigures figures, DamageBudget budget) {
        List<Limit> limits = new ArrayList<>();
        if (budget.minTop1Agreement() != null) {
            limits.add(new Limit(
                    "top-1 agreement",
                    budget.minTop1Agreement(),
                    true,
                    candidate(figures.top1Agreement()),
                    Format::percent));
        }
        if (budget.maxMeanMargin() != null) {
            limits.add(new Limit(
                    "the mean margin", budget.maxMeanMargin(), false, candidate(figures.meanMargin()), Format::number));
        }
        if (budget.maxKlDivergence() != null) {
            limits.add(new Limit(
                    "the KL divergence",
                    budget.maxKlDivergence(),
                    false,
                    candidate(figures.klDivergence()),
                    Format::number));
        }
        if (budget.maxAccuracyDrop() != null) {
            limits.add(new Limit(
                    "the change in task accuracy",
                    0 - budget.maxAccuracyDrop(),
                    true,
                    figures.taskAccuracy() == null
                            ? null
                            : figures.taskAccuracy().difference(),
                    Format::percent));
        }
        return limits;
    }

    private static @Nullable Estimate candidate(DamageFigures.@Nullable Measure measure) {
        return measure == null ? null : measure.candidate();
    }
}
