package dev.paceproof.judge.ablation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.resume.ResumeAdvice;
import dev.paceproof.judge.resume.Standing;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.TimeSpent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** Ranks an ablation's variants, and puts its outcome into words. */
final class AblationWriter {
    private static final double DRIFT_WORTH_SAYING = 0.1;

    private final AblationJudgement judgement;
    private final TrialEvidence evidence;
    private final List<Finding> invalid;
    private final Map<String, VariantSummary> variants = new LinkedHashMap<>();
    private final @Nullable VariantSummary winner;

    AblationWriter(AblationJudgement judgement) {
        this.judgement = judgement;
        evidence = judgement.evidence();
        invalid = judgement.invalid();
        Finals finals = judgement.finals();
        OptionalDouble halfWidth = screenHalfWidth();
        // What pairs have shown comes before any figure of the screen.
        judgement.entrants().stream()
                .map(entrant -> new VariantWriter(judgement, finals, entrant))
                .sorted(Comparator.<VariantWriter, VariantVerdict>comparing(
                                variant -> variant.ranked() && variant.verdict() != VariantVerdict.FASTER
                                        ? VariantVerdict.EQUIVALENT
                                        : variant.verdict())
                        .thenComparingDouble(variant -> -variant.logRatio()))
                .forEachOrdered(variant -> variants.put(
                        variant.label(), variant.write(variant.ranked() ? variants.size() + 1 : null, halfWidth)));
        winner = judgement.winner().map(variants::get).orElse(null);
    }

    AblationResult write() {
        VariantFacts baseline = new VariantFacts(evidence, judgement.rules(), Side.BASELINE);
        LoadSummary metrics = baseline.metrics();
        AblationResult.Outcome outcome = outcome();
        return new AblationResult(
                evidence.header().format(),
                Job.ABLATE.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                outcome,
                winner == null ? null : winner.label(),
                winner == null ? null : winner.command(),
                (evidence.simulated() ? "Simulated: " : "") + summary(outcome),
                Finding.sentences(reasons()),
                Finding.codes(reasons()),
                (winner != null ? winner : best()).untested(),
                RunWarnings.before(warnings(), evidence, judgement.rules()),
                limits(),
                evidence.simulated(),
                evidence.ending() != null,
                evidence.spec().policy().primaryMetric(),
                evidence.launchCount(),
                judgement.ablation().finalists(),
                List.copyOf(variants.keySet()),
                variants,
                new AblationResult.Baseline(
                        evidence.spec().side(Side.BASELINE).commandLine(),
                        baseline.identity(),
                        metrics,
                        baseline.speed(metrics),
                        baseline.failures()),
                FactorEffects.allOf(judgement),
                DisturbedBlock.allOf(evidence),
                evidence.continuations(),
                new ResumeAdvice(evidence, judgement.rules())
                        .inResult(Standing.of(outcome, variants.values(), evidence.outOfTime())),
                TimeSpent.of(evidence, judgement.rules().asks(Procedure.TIME_BY_PHASE)),
                evidence.header().seed(),
                judgement.rules().version());
    }

    /**
     * A screened figure sets one launch against the mean of two, so its variance is three quarters of a pair's. But a
     * first launch can stray further, so the variance is no less than the finalists' screens show against their pairs.
     */
    private OptionalDouble screenHalfWidth() {
        double squares = 0;
        int freedom = 0;
        DoubleSummaryStatistics strayed = new DoubleSummaryStatistics();
        for (Entrant entrant : judgement.entrants()) {
            double[] ratios = PairTimes.logRatios(entrant.judgement().times());
            if (ratios.length >= Policy.FEWEST_PAIRS && entrant.correct()) {
                double deviation = AnytimeInterval.deviation(ratios);
                squares += (ratios.length - 1) * deviation * deviation;
                freedom += ratios.length - 1;
                entrant.screened()
                        .ifPresent(own -> strayed.accept(StrictMath.pow(own - AnytimeInterval.mean(ratios), 2)));
            }
        }
        // Rounded, so that a later version of the library recomputes the same figure.
        return freedom == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.round(1000 * TDistribution.of(freedom).inverseCumulativeProbability(0.975))
                        / 1000.0
                        * Math.sqrt(Math.max(0.75 * squares / freedom, strayed.getAverage())));
    }

    private AblationResult.Outcome outcome() {
        if (evidence.ending() == null) {
            return AblationResult.Outcome.UNFINISHED;
        }
        if (!invalid.isEmpty()) {
            return AblationResult.Outcome.INVALID;
        }
        if (winner != null) {
            return AblationResult.Outcome.WINNER;
        }
        return judgement.ablation().finalists() == 0 && best().rank() != null
                ? AblationResult.Outcome.SCREENED
                : AblationResult.Outcome.NO_WINNER;
    }

    private VariantSummary best() {
        return variants.values().iterator().next();
    }

    private String summary(AblationResult.Outcome outcome) {
        return switch (outcome) {
            case UNFINISHED ->
                "The ablation is unfinished after " + Format.counted(evidence.launchCount(), "launch")
                        + "; `paceproof resume` continues it.";
            case INVALID ->
                "The ablation cannot be trusted: "
                        + Sentences.asClause(invalid.getFirst().sentence());
            case WINNER ->
                Format.quoted(requireNonNull(winner).label()) + " is correct and faster: it takes "
                        + Format.percent(requireNonNull(winner.score())) + " less "
                        + evidence.spec().policy().primaryMetric().resource() + " than the baseline, which is "
                        + Format.times(requireNonNull(winner.speedup())) + " "
                        + evidence.spec().policy().primaryMetric().merit() + proviso(winner) + "."
                        + judgement.entrant(winner.label()).judgement().scope();
            case SCREENED ->
                "Screened only, so there is no winner. " + Format.quoted(best().label())
                        + " leads with a screened score of " + Format.percent(requireNonNull(best().screenedScore()))
                        + ", from one launch" + proviso(best()) + "."
                        + judgement.entrant(best().label()).judgement().scope();
            case NO_WINNER ->
                evidence.outOfTime()
                        ? "The time budget ended before a variant was shown to be faster."
                        : best().rank() == null
                                ? "No variant is correct and within its ceilings."
                                : "No variant was shown to be faster than the baseline.";
        };
    }

    private String proviso(VariantSummary variant) {
        List<String> parts =
                new ArrayList<>(judgement.entrant(variant.label()).judgement().provisos());
        List<String> unasked = variant.decision().gatesSkipped().stream()
                .filter(gate -> !variant.gates().containsKey(gate))
                .toList();
        if (!unasked.isEmpty()) {
            parts.add("skipped: " + String.join(", ", unasked));
        }
        return Sentences.inBrackets(parts);
    }

    private List<Finding> reasons() {
        return evidence.outOfTime()
                ? Stream.concat(invalid.stream(), Stream.of(Finding.timeBudgetEnded(evidence)))
                        .toList()
                : invalid;
    }

    private List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (winner != null) {
            warnings.addAll(judgement.entrant(winner.label()).judgement().warnings());
        }
        List<Launch> screens = evidence.closed(Purpose.SCREEN).stream()
                .flatMap(attempt -> attempt.launches().stream())
                .filter(LaunchPair::sound)
                .toList();
        judgement.drift().stream()
                .filter(gap -> gap > DRIFT_WORTH_SAYING)
                .forEach(gap -> warnings.add("The baseline's launches before and after the screen differ by "
                        + Format.percent(gap) + ", so the screen may have ranked the variants wrongly."));
        note(
                warnings,
                "The load client was saturated in these screens, so it may have set their pace: ",
                screens.stream()
                        .filter(launch -> requireNonNull(
                                        launch.record().phases().get(Phase.LOAD))
                                .client()
                                .saturated())
                        .map(Launch::side));
        note(
                warnings,
                "These variants could not be judged, and one of them may be the best: ",
                variants.values().stream()
                        .filter(variant -> invalid.isEmpty() && variant.verdict() == VariantVerdict.INVALID)
                        .map(VariantSummary::label));
        note(
                warnings,
                "These variants were not screened: ",
                invalid.isEmpty() ? judgement.unscreened().stream() : Stream.empty());
        return warnings;
    }

    private static void note(List<String> warnings, String lead, Stream<String> labels) {
        String names = labels.distinct().collect(joining(", "));
        if (!names.isEmpty()) {
            warnings.add(lead + Format.shortened(names, 400) + ".");
        }
    }

    private List<String> limits() {
        if (winner == null) {
            return List.of();
        }
        List<String> limits =
                new ArrayList<>(judgement.entrant(winner.label()).judgement().limits());
        if (variants.size() > 1) {
            limits.addFirst(
                    "The winner is shown to be faster than the baseline. That it is the fastest variant is the best guess, and is not tested.");
        }
        return limits;
    }
}
