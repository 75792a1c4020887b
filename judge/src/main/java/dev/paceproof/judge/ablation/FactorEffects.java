package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.judge.result.ablation.FactorEffect;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Works out each factor's effect from the screen. */
final class FactorEffects {
    private FactorEffects() {}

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
