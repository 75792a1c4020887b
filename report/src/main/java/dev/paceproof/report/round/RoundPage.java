package dev.paceproof.report.round;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.chart.IntervalChart;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.LaunchSpeedParts;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a round's result. */
public final class RoundPage {
    private RoundPage() {}

    public static Page of(RoundResult result, RunHeader header, @Nullable String digest) {
        List<Part> summary = new ArrayList<>(List.of(new Part.Notes("warning", Page.Tone.WARNING, result.warnings())));
        List<Part> details = new ArrayList<>();
        if (result.outcome() == RoundResult.Outcome.SCORED) {
            summary.add(new Part.Table(
                    List.of("entry", "verdict", "score", "95% interval", "from"),
                    result.entries().entrySet().stream()
                            .map(entry -> Stream.concat(
                                            Stream.of(entry.getKey()),
                                            cells(entry.getValue().standing()).stream())
                                    .toList())
                            .toList(),
                    false));
            summary.add(chart(result, UnaryOperator.identity()));
            LaunchSpeedParts speeds = new LaunchSpeedParts(result.primaryMetric());
            result.entries().forEach((label, entry) -> speeds.addVariant(label, entry.launchSpeeds()));
            summary.addAll(speeds.parts());
            summary.add(
                    new Part.Notes("limit", Page.Tone.NEUTRAL, Objects.requireNonNullElse(result.limits(), List.of())));
            summary.addAll(ScopeParts.untested(result.untested()));
            result.entries().forEach((label, entry) -> {
                details.add(new Part.Heading("Entry " + label));
                details.addAll(entry(result, entry));
            });
        }
        summary.add(new Part.Table(
                List.of("what", "value"),
                List.of(
                        List.of("manifest", result.manifestHash()),
                        List.of("seed commitment", result.seedCommitment())),
                false));
        if (result.mix() != null) {
            summary.add(new Part.Paragraph("The seed was mixed with "
                    + result.mix().entropy() + ", from " + result.mix().source() + "."));
        }
        details.addAll(TrialParts.run(header, result.time(), digest));
        return new Page(
                        result.name() + ", round " + result.ordinal(),
                        Json.word(result.outcome()),
                        result.outcome() == RoundResult.Outcome.SCORED ? Page.Tone.GOOD : Page.Tone.WARNING,
                        result.summary(),
                        summary,
                        details)
                .with(new Overview(
                        Format.count((long) result.entries().size())
                                + (result.entries().size() == 1 ? " entry" : " entries")
                                + " against the campaign's baseline.",
                        "",
                        Optional.ofNullable(result.leader())
                                .map(result.entries()::get)
                                .filter(_ -> result.outcome() == RoundResult.Outcome.SCORED)
                                .map(leader -> "For the leader, " + Overviews.covers(leader.gates(), leader.untested()))
                                .orElse("Each entry's gates are in its part of the report."),
                        "Anyone can work this result out again with `paceproof verify`."));
    }

    /** The verdict, the score, its interval, and what it comes from. */
    public static List<String> cells(RoundResult.Standing standing) {
        return List.of(
                TrialParts.words(standing.verdict()),
                score(standing.score()),
                interval(standing.scoreInterval()),
                standing.score() == null
                        ? Format.ABSENT
                        : standing.pairs() == 0 ? "screen" : Format.counted(standing.pairs(), "pair"));
    }

    /** A contest shows a score as a fraction, such as 0.274. */
    public static String score(@Nullable Double score) {
        return score == null
                ? Format.ABSENT
                : String.format(Locale.ROOT, "%.3f", score).replace("-0.000", "0.000");
    }

    public static String interval(@Nullable List<Double> ends) {
        return ends == null ? Format.ABSENT : score(ends.getFirst()) + " to " + score(ends.getLast());
    }

    public static Part chart(RoundResult result, UnaryOperator<String> names) {
        List<IntervalChart.Row> rows = new ArrayList<>();
        result.entries().forEach((label, entry) -> {
            RoundResult.Standing standing = entry.standing();
            if (standing.score() != null) {
                rows.add(new IntervalChart.Row(
                        names.apply(label), standing.score(), standing.scoreInterval(), standing.pairs() > 0));
            }
        });
        return new Part.Intervals(new IntervalChart(
                "Each correct entry against the baseline",
                "Filled dots come from fresh pairs. Hollow dots come from one launch in the screen, and prove nothing.",
                "score: % less time",
                null,
                rows));
    }

    /** All that the round shows of one entry. */
    public static List<Part> entry(RoundResult result, RoundResult.Entry entry) {
        RoundResult.Standing standing = entry.standing();
        List<Part> parts = new ArrayList<>(List.of(
                new Part.Tiles(List.of(
                        new Part.Tile(
                                "score",
                                score(standing.score()),
                                standing.scoreInterval() == null
                                        ? ""
                                        : "95% interval " + interval(standing.scoreInterval())),
                        new Part.Tile(
                                "speed",
                                standing.score() == null ? Format.ABSENT : Format.times(1 / (1 - standing.score())),
                                standing.score() == null
                                        ? ""
                                        : "from " + cells(standing).getLast()),
                        new Part.Tile(
                                "p99, ms",
                                Format.number(standing.ttftP99Ms()) + " / " + Format.number(standing.itlP99Ms()),
                                "first token / between tokens"),
                        new Part.Tile("failed requests", Format.count(entry.failedRequests()), "under timed load"))),
                new Part.Notes("why", Page.Tone.BAD, entry.reasons())));
        List<List<String>> duels = new ArrayList<>();
        BiConsumer<String, RoundResult.@Nullable Duel> add = (name, duel) -> {
            if (duel != null) {
                duels.add(List.of(
                        name,
                        TrialParts.words(duel.verdict()),
                        score(duel.score()),
                        interval(duel.scoreInterval()),
                        Integer.toString(duel.pairs())));
            }
        };
        add.accept("finals", entry.finals());
        add.accept("again, on fresh pairs", entry.confirmation());
        if (!duels.isEmpty() && standing.score() != null) {
            RoundResult.Entry leader =
                    result.leaderBefore() == null ? null : result.entries().get(result.leaderBefore());
            parts.add(new Part.Table(
                    List.of(
                            "against the "
                                    + (leader == null || leader.standing().score() == null ? "baseline" : "leader"),
                            "verdict",
                            "score",
                            "95% interval",
                            "pairs"),
                    duels,
                    true));
        }
        if (!entry.pairTimes().isEmpty()) {
            parts.add(new Part.Charts(List.of(new Chart(
                    "The pairs",
                    "Each dot is one launch, at equal work. Lower is faster.",
                    "pair",
                    TrialParts.primaryLabel(result.primaryMetric()),
                    true,
                    List.of(
                            series(Side.BASELINE, 0, entry, PairTimes::baseline),
                            series("this entry", 1, entry, PairTimes::candidate)),
                    List.of(new Chart.Guide("", 0))))));
        }
        parts.addAll(GateParts.failure(entry.gates()));
        parts.addAll(GateParts.list("Gates", entry.gates()));
        parts.addAll(GateParts.suites(entry.gates()));
        return parts;
    }

    private static Chart.Series series(
            String name, int colour, RoundResult.Entry entry, ToDoubleFunction<PairTimes> time) {
        return new Chart.Series(
                name,
                Chart.Mark.LINE_WITH_DOTS,
                colour,
                IntStream.range(0, entry.pairTimes().size())
                        .mapToObj(i -> {
                            double value = time.applyAsDouble(entry.pairTimes().get(i));
                            return Chart.Point.at(i + 1, value, Format.number(value));
                        })
                        .toList());
    }
}
