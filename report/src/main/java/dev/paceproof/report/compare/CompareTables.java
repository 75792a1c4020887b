package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.speed.EfficiencyFigures;
import dev.paceproof.judge.speed.PairedFigure;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.SideResult;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The tables of a comparison. */
final class CompareTables {

    private final SideResult baseline;
    private final SideResult candidate;
    private final List<List<String>> rows = new ArrayList<>();

    private CompareTables(CompareResult result) {
        baseline = requireNonNull(result.sides().get(Side.BASELINE));
        candidate = requireNonNull(result.sides().get(Side.CANDIDATE));
    }

    /** @param withChange false for figures that do not count, whose change would read as a gain */
    static Part sides(CompareResult result, boolean withChange) {
        CompareTables table = new CompareTables(result);
        table.row(
                TrialParts.primaryLabel(result.primaryMetric()) + " (primary)",
                Change.LOWER_IS_BETTER,
                side -> figure(side.primary(), Summary::mean));
        table.row("output tokens a second", Change.HIGHER_IS_BETTER, SideResult::outputTokensPerS);
        for (Metric metric : List.of(Metric.TTFT_MS, Metric.ITL_MS, Metric.E2E_MS)) {
            table.row(
                    metric.label() + ", median ms",
                    Change.LOWER_IS_BETTER,
                    side -> figure(side.metrics().get(metric.key()), Summary::median));
            table.row(
                    metric.label() + ", p99 ms",
                    Change.LOWER_IS_BETTER,
                    side -> figure(side.metrics().get(metric.key()), Summary::p99));
        }
        table.wholeRow("timed requests", Change.NEITHER_IS_BETTER, SideResult::requests, Format::count);
        table.wholeRow("input tokens", Change.NEITHER_IS_BETTER, SideResult::inputTokens, Format::count);
        table.wholeRow("cached input tokens", Change.NEITHER_IS_BETTER, SideResult::cachedTokens, Format::count);
        table.wholeRow("output tokens", Change.NEITHER_IS_BETTER, SideResult::outputTokens, Format::count);
        table.row(
                "start to first answer, median ms",
                Change.LOWER_IS_BETTER,
                side -> figure(side.startupMs(), Summary::median));
        table.wholeRow("peak memory", Change.LOWER_IS_BETTER, SideResult::peakMemoryBytes, Format::bytes);
        table.wholeRow("peak GPU memory", Change.LOWER_IS_BETTER, SideResult::peakGpuMemoryBytes, Format::bytes);
        EfficiencyFigures efficiency = result.efficiency();
        if (efficiency != null) {
            table.pairedRow("joules per output token", efficiency.joulesPerToken());
            table.pairedRow("cost per million output tokens", efficiency.costPerMillionTokens());
        }
        int columns = withChange ? 4 : 3;
        return new Part.Table(
                List.of("", Side.BASELINE, Side.CANDIDATE, "change").subList(0, columns),
                table.rows.stream().map(row -> row.subList(0, columns)).toList(),
                true);
    }

    private void row(String label, Change change, Function<SideResult, @Nullable Double> figure) {
        Double from = figure.apply(baseline);
        Double to = figure.apply(candidate);
        if (from != null || to != null) {
            rows.add(List.of(label, Format.number(from), Format.number(to), change.cell(from, to)));
        }
    }

    private void wholeRow(
            String label,
            Change change,
            Function<SideResult, @Nullable Long> figure,
            Function<@Nullable Long, String> words) {
        Long from = figure.apply(baseline);
        Long to = figure.apply(candidate);
        if (from != null || to != null) {
            rows.add(List.of(
                    label,
                    words.apply(from),
                    words.apply(to),
                    from == null || to == null ? Format.ABSENT : change.cell((double) from, (double) to)));
        }
    }

    private void pairedRow(String label, @Nullable PairedFigure figure) {
        if (figure != null) {
            rows.add(List.of(
                    label,
                    Format.number(figure.baseline()),
                    Format.number(figure.candidate()),
                    Change.LOWER_IS_BETTER.cell(1.0, figure.ratio())));
            Optional.ofNullable(figure.ratioInterval())
                    .ifPresent(ends -> rows.add(List.of(
                            "its 95% interval",
                            "", "", Change.signed(ends.getFirst() - 1) + " to " + Change.signed(ends.getLast() - 1))));
        }
    }

    static List<Part> details(CompareResult result) {
        List<Part> parts = new ArrayList<>();
        if (result.pairs() > 0) {
            parts.add(new Part.Heading("Pairs: " + TrialParts.primaryLabel(result.primaryMetric())));
            parts.add(new Part.Table(
                    List.of("block", "first", Side.BASELINE, Side.CANDIDATE, "score"),
                    result.pairResults().stream()
                            .map(pair -> List.of(
                                    Integer.toString(pair.block()),
                                    pair.first(),
                                    Format.number(pair.baseline()),
                                    Format.number(pair.candidate()),
                                    Format.percent(pair.score())))
                            .toList(),
                    true));
            parts.add(new Part.Heading("Latency by tier, ms"));
            parts.add(tiers(result));
        }

        return parts;
    }

    private static Part tiers(CompareResult result) {
        CompareTables table = new CompareTables(result);
        for (String tier : table.baseline.tiers().keySet()) {
            for (Metric metric : List.of(Metric.TTFT_MS, Metric.TPOT_MS, Metric.E2E_MS)) {
                Function<SideResult, @Nullable Summary> summary =
                        side -> side.tiers().getOrDefault(tier, Map.of()).get(metric.key());
                table.row(
                        tier + ": " + metric.label() + ", median",
                        Change.LOWER_IS_BETTER,
                        side -> figure(summary.apply(side), Summary::median));
                table.row(
                        tier + ": " + metric.label() + ", p99",
                        Change.LOWER_IS_BETTER,
                        side -> figure(summary.apply(side), Summary::p99));
            }
        }
        return new Part.Table(List.of("tier", Side.BASELINE, Side.CANDIDATE, "change"), table.rows, true);
    }

    private static @Nullable Double figure(@Nullable Summary summary, ToDoubleFunction<Summary> which) {
        return summary == null ? null : which.applyAsDouble(summary);
    }
}
