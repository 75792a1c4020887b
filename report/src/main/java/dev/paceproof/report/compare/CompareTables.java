package dev.paceproof.report.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.SideResult;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of a comparison. */
final class CompareTables {

    private CompareTables() {}

    static Part sides(CompareResult result) {
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, Function<SideResult, String>> row = (label, cell) -> {
            List<String> cells = result.sides().values().stream().map(cell).toList();
            if (!cells.stream().allMatch(Format.ABSENT::equals)) {
                rows.add(Stream.concat(Stream.of(label), cells.stream()).toList());
            }
        };
        row.accept(
                TrialParts.primaryLabel(result.primaryMetric()) + " (primary)",
                side -> figure(side.primary(), Summary::mean));
        row.accept("output tokens a second", side -> Format.number(side.outputTokensPerS()));
        for (Metric metric : List.of(Metric.TTFT_MS, Metric.ITL_MS, Metric.E2E_MS)) {
            row.accept(
                    metric.label() + ", median ms",
                    side -> figure(side.metrics().get(metric.key()), Summary::median));
            row.accept(
                    metric.label() + ", p99 ms", side -> figure(side.metrics().get(metric.key()), Summary::p99));
        }
        row.accept("timed requests", side -> Format.count(side.requests()));
        row.accept("input tokens", side -> Format.count(side.inputTokens()));
        row.accept("cached input tokens", side -> Format.count(side.cachedTokens()));
        row.accept("output tokens", side -> Format.count(side.outputTokens()));
        row.accept("start to first answer, median ms", side -> figure(side.startupMs(), Summary::median));
        row.accept("peak memory", side -> Format.bytes(side.peakMemoryBytes()));
        row.accept("peak GPU memory", side -> Format.bytes(side.peakGpuMemoryBytes()));
        return new Part.Table(
                Stream.concat(Stream.of(""), result.sides().keySet().stream()).toList(), rows, true);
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
        List<Metric> metrics = List.of(Metric.TTFT_MS, Metric.TPOT_MS, Metric.E2E_MS);
        List<List<String>> rows = new ArrayList<>();
        for (String tier :
                requireNonNull(result.sides().get(Side.BASELINE)).tiers().keySet()) {
            result.sides()
                    .forEach((name, side) -> rows.add(Stream.concat(
                                    Stream.of(tier + ", " + name),
                                    metrics.stream()
                                            .map(metric -> side.tiers()
                                                    .getOrDefault(tier, Map.of())
                                                    .get(metric.key()))
                                            .flatMap(summary -> Stream.of(
                                                    figure(summary, Summary::median), figure(summary, Summary::p99))))
                            .toList()));
        }
        return new Part.Table(
                Stream.concat(
                                Stream.of("tier"),
                                metrics.stream().flatMap(metric -> Stream.of(metric.label() + ", median", "p99")))
                        .toList(),
                rows,
                true);
    }

    private static String figure(@Nullable Summary summary, ToDoubleFunction<Summary> which) {
        return summary == null ? Format.ABSENT : Format.number(which.applyAsDouble(summary));
    }
}
