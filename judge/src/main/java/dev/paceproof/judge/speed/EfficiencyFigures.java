package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.judge.pairs.LaunchPair;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Energy and cost at equal work. What could not be measured is null. */
public record EfficiencyFigures(
        @Nullable PairedFigure joulesPerToken,
        Efficiency.@Nullable Covers energyCovers,
        @Nullable PairedFigure costPerMillionTokens) {
    public static EfficiencyFigures of(List<LaunchPair> pairs, TrialSpec spec, StoppingRule rule) {
        Function<Policy.PrimaryMetric, Optional<PairedFigure>> figure = metric -> PairedFigure.of(
                pairs.stream().map(pair -> Efficiency.times(pair, metric, spec)).toList(), rule);
        List<Optional<Efficiency.Covers>> covers =
                pairs.stream().map(Efficiency::covers).distinct().toList();
        Optional<PairedFigure> energy =
                figure.apply(Policy.PrimaryMetric.JOULES_PER_TOKEN).filter(_ -> covers.size() == 1);
        return new EfficiencyFigures(
                energy.orElse(null),
                energy.flatMap(_ -> covers.getFirst()).orElse(null),
                figure.apply(Policy.PrimaryMetric.COST_PER_MILLION_TOKENS).orElse(null));
    }
}
