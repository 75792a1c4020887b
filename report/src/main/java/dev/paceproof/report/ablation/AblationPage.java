package dev.paceproof.report.ablation;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.ablation.FactorEffect;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.chart.IntervalChart;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import dev.paceproof.report.trial.LaunchSpeedParts;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.Reproduction;
import dev.paceproof.report.trial.StageParts;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lays out an ablation's result. */
public final class AblationPage {
    private final AblationResult result;
    private final List<VariantSummary> variants;

    private AblationPage(AblationResult result) {
        this.result = result;
        variants = List.copyOf(result.variants().values());
    }

    public static Page of(AblationJudgement judgement, @Nullable String digest) {
        AblationResult result = judgement.result();
        AblationPage page = new AblationPage(result);
        Optional<VariantSummary> winner = Optional.ofNullable(result.winner()).map(result.variants()::get);
        Optional<Judgement> won =
                winner.map(variant -> judgement.entrant(variant.label()).judgement());
        List<Part> details = new ArrayList<>();
        won.flatMap(Judgement::breakdown).ifPresent(stages -> {
            details.addAll(StageParts.overall(stages));
            details.addAll(StageParts.byTier(stages));
        });
        details.addAll(page.details());
        page.variants.stream()
                .filter(variant -> variant.verdict() == VariantVerdict.INCORRECT)
                .findFirst()
                .ifPresent(variant -> details.addAll(
                        Reproduction.of(judgement.entrant(variant.label()).judgement())));
        details.addAll(TrialParts.run(judgement.evidence().header(), result.time(), digest));
        return new Page(
                        result.name(),
                        TrialParts.words(result.outcome()),
                        switch (result.outcome()) {
                            case WINNER -> Page.Tone.GOOD;
                            case NO_WINNER, SCREENED -> Page.Tone.NEUTRAL;
                            case INVALID, UNFINISHED -> Page.Tone.WARNING;
                        },
                        result.summary(),
                        page.summary(judgement.evidence().spec().policy()),
                        details)
                .with(new Overview(
                        Format.counted(page.variants.size(), "variant") + " against the baseline, on "
                                + Overviews.load(judgement.evidence().spec().workload()) + ".",
                        won.flatMap(Judgement::breakdown)
                                .map(StageParts::sentence)
                                .orElse(""),
                        winner.map(variant ->
                                        "For the winner, " + Overviews.covers(variant.gates(), variant.untested()))
                                .orElse(page.variants.stream()
                                                .filter(variant -> variant.rank() != null)
                                                .count() + " of the variants passed their gates."),
                        switch (result.outcome()) {
                            case WINNER -> "Use the winner's command line.";
                            case NO_WINNER ->
                                result.resumeCommand() == null
                                        ? "Keep the baseline, or try other variants."
                                        : Overviews.next(Verdict.INCONCLUSIVE, true);
                            case SCREENED -> Overviews.next(Verdict.SCREENED, true);
                            case INVALID -> Overviews.next(Verdict.INVALID, true);
                            case UNFINISHED -> Overviews.RESUME;
                        }));
    }

    private List<Part> summary(Policy policy) {
        List<Part> parts = new ArrayList<>();
        parts.add(new Part.Notes(
                "why",
                Page.Tone.NEUTRAL,
                result.reasons().stream()
                        .skip(result.outcome() == AblationResult.Outcome.INVALID ? 1 : 0)
                        .toList()));
        parts.add(Overviews.screenTerms());
        parts.addAll(TrialParts.resume(result.resumeCommand()));
        parts.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        parts.addAll(TrialParts.failures(result.baseline().failures()));
        parts.add(new Part.Heading("Ranking, from " + Format.counted(result.launches(), "launch") + " in "
                + Format.duration(result.time().totalMs())));
        parts.add(new Part.Table(
                List.of("rank", "variant", "verdict", "score", "95% interval", "speed", "from", "gates"),
                variants.stream().map(AblationPage::ranked).toList(),
                false));
        parts.add(new Part.Intervals(new IntervalChart(
                "Each correct variant against the baseline",
                "Filled dots come from fresh pairs; to win, the whole interval must clear the dashed line."
                        + " Hollow dots come from one launch in the screen, and prove nothing.",
                "score: % less time",
                policy.minGain(),
                variants.stream()
                        .filter(variant -> variant.rank() != null)
                        .map(AblationPage::estimate)
                        .toList())));
        parts.add(new Part.Notes(
                "out",
                Page.Tone.BAD,
                variants.stream()
                        .filter(variant -> !variant.reasons().isEmpty())
                        .map(variant ->
                                variant.label() + " – " + variant.reasons().getFirst())
                        .toList()));
        LaunchSpeedParts speeds = new LaunchSpeedParts(result.primaryMetric());
        variants.stream()
                .filter(variant -> variant.rank() != null)
                .forEach(variant -> speeds.addVariant(variant.label(), variant.launchSpeeds()));
        parts.addAll(speeds.parts());
        parts.addAll(effects());
        Optional.ofNullable(result.winnerCommand())
                .ifPresent(command -> parts.add(new Part.Command("The winner's command line", command)));
        parts.add(new Part.Notes("limit", Page.Tone.NEUTRAL, result.limits()));
        parts.addAll(ScopeParts.untested(result.untested()));
        return parts;
    }

    private static IntervalChart.Row estimate(VariantSummary variant) {
        Double score = variant.score();
        return score != null
                ? new IntervalChart.Row(variant.label(), score, variant.scoreInterval(), true)
                : new IntervalChart.Row(
                        variant.label(), requireNonNull(variant.screenedScore()), variant.screenedInterval(), false);
    }

    /** The speed of a variant that is out would only tempt. */
    private static List<String> ranked(VariantSummary variant) {
        String verdict = TrialParts.words(variant.verdict());
        if (variant.rank() == null) {
            return List.of(
                    Format.ABSENT,
                    variant.label(),
                    verdict,
                    Format.ABSENT,
                    Format.ABSENT,
                    Format.ABSENT,
                    Format.ABSENT,
                    gates(variant));
        }
        IntervalChart.Row row = estimate(variant);
        return List.of(
                variant.rank().toString(),
                variant.label(),
                verdict,
                Format.percent(row.value()),
                Format.interval(row.interval()),
                Format.times(1 / (1 - row.value())),
                row.proven() ? Format.counted(variant.pairs(), "pair") : "screen",
                gates(variant));
    }

    private static String gates(VariantSummary variant) {
        VariantSummary.Decision decision = variant.decision();
        if (!decision.gateFailures().isEmpty()) {
            return "failed " + String.join(", ", decision.gateFailures());
        }
        return decision.acceptedByAllGates()
                ? "all passed"
                : decision.gatesSkipped().isEmpty()
                        ? "not judged"
                        : decision.gatesSkipped().size() + " skipped";
    }

    private List<Part> effects() {
        List<FactorEffect> effects = result.effects();
        if (effects.isEmpty()) {
            return List.of();
        }
        Function<FactorEffect, String> name = effect -> effect.factor() + ": " + from(effect) + " → " + effect.level();
        return List.of(
                new Part.Heading("Each factor's effect, from the screen"),
                new Part.Table(
                        List.of("change", "score", "95% interval", "comparisons", "incorrect"),
                        effects.stream()
                                .map(effect -> List.of(
                                        name.apply(effect),
                                        effect.score() == null ? Format.ABSENT : Format.percent(effect.score()),
                                        Format.interval(effect.interval()),
                                        Integer.toString(effect.matches()),
                                        effect.incorrect() + " of " + effect.variants()))
                                .toList(),
                        true),
                new Part.Intervals(new IntervalChart(
                        "Effects",
                        "Each is the mean over correct variants that differ in that factor alone. An interval needs four such comparisons.",
                        "score: % less time",
                        null,
                        effects.stream()
                                .filter(effect -> effect.score() != null)
                                .map(effect -> new IntervalChart.Row(
                                        name.apply(effect), requireNonNull(effect.score()), effect.interval(), false))
                                .toList())));
    }

    private List<Part> details() {
        List<Part> parts = new ArrayList<>();
        List<List<String>> speeds = new ArrayList<>(
                List.of(speed(Side.BASELINE, null, result.baseline().speed())));
        variants.stream()
                .filter(variant -> variant.rank() != null)
                .forEach(variant ->
                        speeds.add(speed(variant.label(), result.baseline().speed(), variant.speed())));
        parts.add(new Part.Heading("Speed, over each side's timed launches"));
        parts.add(new Part.Table(
                List.of(
                        "side",
                        "output tokens a second",
                        "decode tokens a second",
                        "first token, ms",
                        "per output token, ms"),
                speeds,
                true));
        parts.add(new Part.Heading("The variants"));
        parts.add(new Part.Table(
                List.of("variant", "gates passed", "failed", "skipped", "identity"),
                variants.stream()
                        .map(variant -> List.of(
                                variant.label(),
                                Long.toString(variant.gates().values().stream()
                                        .filter(Gate::hasPassed)
                                        .count()),
                                String.join(", ", variant.decision().gateFailures()),
                                String.join(", ", variant.decision().gatesSkipped()),
                                variant.identity() == null ? Format.ABSENT : "%.12s".formatted(variant.identity())))
                        .toList(),
                false));
        parts.add(new Part.Command(Side.BASELINE, result.baseline().command()));
        variants.forEach(variant -> parts.add(new Part.Command(variant.label(), variant.command())));
        for (VariantSummary variant : variants) {
            if (!variant.reasons().isEmpty()) {
                parts.add(new Part.Heading("Why " + variant.label() + " is " + TrialParts.words(variant.verdict())));
                parts.add(new Part.Notes("why", Page.Tone.BAD, variant.reasons()));
                parts.addAll(TrialParts.failures(variant.failures()));
                parts.addAll(GateParts.failure(variant.gates()));
            }
        }
        return parts;
    }

    /** Decode speed is the inverse of the mean time per token. A mean of rates would be ruled by the answers that came in a burst. */
    private static List<String> speed(
            String label, VariantSummary.@Nullable Speed baseline, VariantSummary.@Nullable Speed own) {
        BiFunction<Change, Function<VariantSummary.Speed, @Nullable Double>, String> cell = (change, figure) ->
                change.after(baseline == null ? null : figure.apply(baseline), own == null ? null : figure.apply(own));
        return List.of(
                label,
                cell.apply(Change.HIGHER_IS_BETTER, VariantSummary.Speed::outputTokensPerS),
                cell.apply(Change.HIGHER_IS_BETTER, AblationPage::decodeTokensPerS),
                cell.apply(Change.LOWER_IS_BETTER, VariantSummary.Speed::ttftMs),
                cell.apply(Change.LOWER_IS_BETTER, VariantSummary.Speed::tpotMs));
    }

    private static @Nullable Double decodeTokensPerS(VariantSummary.Speed speed) {
        return speed.tpotMs() == null || speed.tpotMs() == 0 ? null : 1000 / speed.tpotMs();
    }

    /** A factor's lowest level sets nothing, which leaves its flag or variable with the value that the baseline gives it. */
    private String from(FactorEffect effect) {
        if (!effect.from().equals("unset")) {
            return effect.from();
        }
        String baseline = result.baseline().command();
        Pattern setting =
                Pattern.compile("(?<=^| )(\\S+)[ =]" + Pattern.quote(ShellWords.quote(effect.level())) + "(?= |$)");
        // The flag is the one that has this value in every variant at this level, and not in the baseline.
        List<List<String>> named = variants.stream()
                .filter(variant -> effect.level().equals(variant.levels().get(effect.factor())))
                .map(variant -> setting.matcher(variant.command())
                        .results()
                        .filter(found -> !(baseline + " ").contains(found.group() + " "))
                        .map(found -> found.group(1))
                        .toList())
                .toList();
        return named.stream()
                .flatMap(List::stream)
                .filter(name -> named.stream().allMatch(names -> names.contains(name)))
                .findFirst()
                .map(name -> Pattern.compile("(?<=^| )" + Pattern.quote(name) + "[ =](\\S+)")
                        .matcher(baseline)
                        .results()
                        .map(found -> found.group(1))
                        .reduce((_, later) -> later)
                        .orElse("unset"))
                .orElse("as in the baseline");
    }
}
