package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.ablation.CanarySummary;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers one variant's summary. */
final class VariantWriter {
    private static final List<String> BUILT_IN_SUITES = List.of("protocol", "quality");

    /** A canary with one of these ids is under {@code gates} alone. */
    private static final Set<String> OWN_KEYS = Stream.of(VariantSummary.class.getRecordComponents())
            .map(component -> component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());

    private final AblationJudgement ablation;
    private final Entrant entrant;
    private final Judgement judgement;
    private final VariantFacts facts;
    private final List<PairTimes> pairs;
    private final int rivals;
    private final Entrant.Exit outcome;

    VariantWriter(AblationJudgement ablation, Finals finals, Entrant entrant) {
        this.ablation = ablation;
        this.entrant = entrant;
        judgement = entrant.judgement();
        facts = new VariantFacts(ablation.evidence(), ablation.rules(), entrant.label());
        pairs = PairTimes.balanced(judgement.times());
        rivals = finals.rivals(entrant.label());
        outcome = entrant.exit().orElseGet(() -> inTheRunning(finals));
    }

    private Entrant.Exit inTheRunning(Finals finals) {
        if (entrant.screened().isEmpty()) {
            return new Entrant.Exit(
                    VariantVerdict.INCONCLUSIVE, List.of(new Finding(Code.NOT_SCREENED, "It has not been screened.")));
        }
        if (!entrant.correct()) {
            return new Entrant.Exit(VariantVerdict.INCONCLUSIVE, judgement.missing());
        }
        return new Entrant.Exit(
                judgement.times().isEmpty()
                        ? VariantVerdict.SCREENED
                        : VariantVerdict.valueOf(finals.verdict(label(), judgement.times())
                                .orElse(Verdict.INCONCLUSIVE)
                                .name()),
                List.of());
    }

    String label() {
        return entrant.label();
    }

    VariantVerdict verdict() {
        return outcome.verdict();
    }

    boolean ranked() {
        return entrant.exit().isEmpty()
                && entrant.correct()
                && entrant.screened().isPresent();
    }

    /** The best figure that there is. */
    double logRatio() {
        return pairs.isEmpty()
                ? entrant.screened().orElse(Double.NEGATIVE_INFINITY)
                : estimate().logRatio();
    }

    private SpeedEstimate estimate() {
        return ablation.rules().stopping().estimate(pairs, rivals);
    }

    /** The half-width is that of a screened log-ratio, where it is known. */
    VariantSummary write(@Nullable Integer rank, OptionalDouble halfWidth) {
        Double score = pairs.isEmpty() ? null : PairTimes.score(logRatio());
        OptionalDouble screened = entrant.screened();
        LoadSummary metrics = facts.metrics();
        Map<String, CanarySummary> canaries = new LinkedHashMap<>();
        judgement.evidence().spec().checks().canaries().stream()
                .map(Task::id)
                .filter(id -> !OWN_KEYS.contains(id))
                .forEach(id -> canaries.put(id, CanarySummaries.of(judgement, id)));
        Map<String, VariantSummary.Status> gates = gateStatus();
        Map<String, VariantSummary.Status> status = new LinkedHashMap<>();
        status.put(
                VariantFacts.METRICS,
                metrics != null
                        ? VariantSummary.Status.PASSED
                        : facts.failures().isEmpty() ? VariantSummary.Status.SKIPPED : VariantSummary.Status.FAILED);
        status.putAll(gates);
        List<String> suites = Stream.concat(
                        judgement.evidence().spec().checks().suites().stream().map(Suite::name),
                        BUILT_IN_SUITES.stream())
                .distinct()
                .toList();
        return new VariantSummary(
                label(),
                facts.stamp(),
                verdict(),
                Finding.sentences(outcome.reasons()),
                Finding.codes(outcome.reasons()),
                judgement.untested(),
                judgement.damage(),
                judgement.efficiency(),
                rank,
                score,
                estimate().scoreInterval(),
                score == null ? null : 1 / (1 - score),
                pairs.size(),
                ablation.rules().stopping().speeds(pairs).orElse(null),
                screened.isEmpty() ? null : PairTimes.score(screened.getAsDouble()),
                screened.isEmpty() || halfWidth.isEmpty()
                        ? null
                        : PairTimes.scores(new AnytimeInterval(
                                screened.getAsDouble() - halfWidth.getAsDouble(),
                                screened.getAsDouble() + halfWidth.getAsDouble())),
                ablation.evidence().spec().side(label()).commandLine(),
                facts.identity(),
                ablation.ablation().levels().getOrDefault(label(), Map.of()),
                status,
                facts.artifacts(judgement.gates(), suites),
                facts.env(),
                metrics,
                facts.speed(metrics),
                canaries,
                decision(gates),
                judgement.gates(),
                facts.failures());
    }

    private Map<String, VariantSummary.Status> gateStatus() {
        Map<String, VariantSummary.Status> status = new LinkedHashMap<>();
        judgement
                .gatesThatApply()
                .forEach((name, gate) -> status.put(
                        name,
                        gate.hasPassed()
                                ? VariantSummary.Status.PASSED
                                : gate.hasFailed() ? VariantSummary.Status.FAILED : VariantSummary.Status.SKIPPED));
        status.putIfAbsent(GateNames.SAMPLING, VariantSummary.Status.SKIPPED);
        BUILT_IN_SUITES.forEach(suite -> status.putIfAbsent(suite, VariantSummary.Status.SKIPPED));
        return status;
    }

    private VariantSummary.Decision decision(Map<String, VariantSummary.Status> gates) {
        Function<VariantSummary.Status, List<String>> named = wanted -> gates.keySet().stream()
                .filter(name -> gates.get(name) == wanted)
                .toList();
        List<String> skipped = named.apply(VariantSummary.Status.SKIPPED);
        boolean accepted = judgement.invalid().isEmpty()
                && judgement.gatesThatApply().values().stream().allMatch(Gate::hasPassed);
        return new VariantSummary.Decision(
                accepted, accepted && skipped.isEmpty(), named.apply(VariantSummary.Status.FAILED), skipped);
    }
}
