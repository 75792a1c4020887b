package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.bench.RequestRates;
import dev.paceproof.judge.bench.TokenTimeline;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.result.bench.ServerView;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.chart.DistributionCharts;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a page that show one load. */
final class LoadParts {
    private static final int TIMELINE_POINTS = 60;

    private LoadParts() {}

    static List<Part> summary(Figures figures) {
        List<Part> parts = new ArrayList<>();
        parts.add(tiles(figures));
        Map<String, @Nullable Summary> latencies = new LinkedHashMap<>();
        for (Metric metric : Metric.values()) {
            latencies.put(metric.label(), figures.metric(metric));
        }
        parts.add(summaries("milliseconds", latencies));
        if (figures.tiers().size() > 1) {
            parts.add(tiers(figures.tiers()));
        }
        ServerView server = figures.server();
        if (server != null) {
            parts.add(ServerTable.of(server, figures));
        }
        return parts;
    }

    static List<Part> details(Figures figures, BenchOutcome.@Nullable Curves curves) {
        List<Part> parts = new ArrayList<>();
        if (curves != null) {
            Map<String, Measures> named = new LinkedHashMap<>();
            curves.tiers()
                    .forEach(
                            (tier, measures) -> named.put(tier.matches("\\d+") ? tier + " tokens in" : tier, measures));
            List<Chart> charts = new ArrayList<>(DistributionCharts.of(named));
            charts.add(timeline(curves.timeline(), requireNonNullElse(figures.outputTokensPerS(), 0.0)));
            parts.add(new Part.Charts(charts));
        }
        Map<String, @Nullable Summary> rates = new LinkedHashMap<>();
        for (RequestRates rate : RequestRates.values()) {
            rates.put(rate.label(), figures.perRequest().get(rate.key()));
        }
        parts.add(new Part.Heading("Single requests"));
        parts.add(summaries("each request's", rates));
        return parts;
    }

    private static Part tiles(Figures figures) {
        List<Part.Tile> tiles = new ArrayList<>();
        Summary rounds = figures.roundOutputTokensPerS();
        String spread = rounds == null || rounds.n() < 2
                ? ""
                : "; %s to %s in %d rounds"
                        .formatted(Format.number(rounds.min()), Format.number(rounds.max()), rounds.n());
        tiles.add(new Part.Tile(
                "output tokens/s",
                Format.number(figures.outputTokensPerS()),
                "peak " + Format.number(figures.peakOutputTokensPerS()) + spread));
        tiles.add(new Part.Tile(
                "requests/s",
                Format.number(figures.requestsPerS()),
                "%s tokens in, %s out"
                        .formatted(
                                Format.count(figures.tokens().input()),
                                Format.count(figures.tokens().output()))));
        Figures.Goodput goodput = figures.goodput();
        if (goodput != null) {
            tiles.add(new Part.Tile(
                    "good requests/s",
                    Format.number(goodput.requestsPerS()),
                    Format.percent(goodput.share()) + " kept the ceilings"
                            + (goodput.kept() ? "" : ", which is too few")));
        }
        ClientHealth client = figures.client();
        if (client != null) {
            Double cpu = client.cpuShare();
            tiles.add(new Part.Tile(
                    "client CPU",
                    cpu == null ? Format.ABSENT : Format.percent(cpu),
                    "timer lag p99 " + Format.number(client.lagP99Ms()) + " ms"));
        }
        return new Part.Tiles(tiles);
    }

    private static Part summaries(String unit, Map<String, @Nullable Summary> byLabel) {
        List<List<String>> rows = new ArrayList<>();
        byLabel.forEach((label, summary) -> {
            if (summary != null) {
                rows.add(List.of(
                        label,
                        Format.number(summary.mean()),
                        Format.number(summary.median()),
                        Format.number(summary.p90()),
                        Format.number(summary.p99()),
                        Format.number(summary.max()),
                        Format.count(summary.n())));
            }
        });
        return new Part.Table(List.of(unit, "mean", "median", "p90", "p99", "max", "samples"), rows, true);
    }

    private static Part tiers(Map<String, Figures.Tier> tiers) {
        List<List<String>> rows = new ArrayList<>();
        tiers.forEach((name, tier) -> rows.add(List.of(
                name,
                Format.count(tier.requests().completed()),
                Cells.of(tier.metrics().get(Metric.TTFT_MS.key()), Summary::median),
                Cells.of(tier.metrics().get(Metric.TTFT_MS.key()), Summary::p99),
                Cells.of(tier.metrics().get(Metric.TPOT_MS.key()), Summary::median),
                Cells.of(tier.metrics().get(Metric.E2E_MS.key()), Summary::median))));
        return new Part.Table(
                List.of("prompt tokens", "requests", "first token p50", "p99", "per token p50", "end to end p50"),
                rows,
                true);
    }

    private static Chart timeline(TokenTimeline timeline, double meanPerS) {
        List<Chart.Point> points = timeline.stretches(TIMELINE_POINTS).stream()
                .map(stretch -> Chart.Point.at(stretch.middleS(), stretch.tokensPerS(), ""))
                .toList();
        return new Chart(
                "Output over time",
                "Tokens of completed requests, by when they arrived.",
                "seconds",
                "output tokens/s",
                false,
                List.of(new Chart.Series(
                        "all requests", points.size() > 1 ? Chart.Mark.LINE : Chart.Mark.DOTS, 0, points)),
                List.of(new Chart.Guide("mean", meanPerS)));
    }
}
