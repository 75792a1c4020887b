package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What moving one factor from one level to another does, over the screened variants that differ in nothing else.
 *
 * @param score 1 − time at {@code level} / time at {@code from}; null when no two correct variants match
 * @param interval null with fewer than four matches; it widens where the factor's effect depends on the others
 * @param incorrect how many of the {@code variants} with this level failed a gate
 */
public record FactorEffect(
        String factor,
        String level,
        String from,
        @Nullable Double score,
        @Nullable List<Double> interval,
        int matches,
        int variants,
        int incorrect) {
    static List<FactorEffect> allOf(AblationJudgement judgement) {
        Ablation ablation = judgement.ablation();
        Map<Map<String, String>, Double> ratios = new LinkedHashMap<>();
        ratios.put(
                ablation.factors().stream()
                        .collect(Collectors.toMap(Ablation.Factor::name, Ablation.Factor::baselineLevel)),
                0.0);
        ablation.levels().forEach((label, levels) -> {
            Entrant entrant = judgement.entrant(label);
            if (entrant.correct()) {
                entrant.screened().ifPresent(ratio -> ratios.put(levels, ratio));
            }
        });
        return ablation.factors().stream()
                .flatMap(factor -> factor.others().stream().map(level -> of(judgement, factor, level, ratios)))
                .toList();
    }

    private static FactorEffect of(
            AblationJudgement judgement,
            Ablation.Factor factor,
            String level,
            Map<Map<String, String>, Double> ratios) {
        List<Double> found = new ArrayList<>();
        ratios.forEach((levels, ratio) -> {
            Map<String, String> other = new HashMap<>(levels);
            Double from = level.equals(other.put(factor.name(), factor.from())) ? ratios.get(other) : null;
            if (from != null) {
                found.add(ratio - from);
            }
        });
        double[] differences = found.stream().mapToDouble(Double::doubleValue).toArray();
        List<Entrant> with = judgement.ablation().levels().entrySet().stream()
                .filter(variant -> level.equals(variant.getValue().get(factor.name())))
                .map(variant -> judgement.entrant(variant.getKey()))
                .toList();
        return new FactorEffect(
                factor.name(),
                level,
                factor.from(),
                found.isEmpty() ? null : PairTimes.score(AnytimeInterval.mean(differences)),
                AnytimeInterval.of(differences).map(PairTimes::scores).orElse(null),
                found.size(),
                with.size(),
                (int) with.stream()
                        .filter(entrant -> !entrant.judgement().failed().isEmpty())
                        .count());
    }
}
