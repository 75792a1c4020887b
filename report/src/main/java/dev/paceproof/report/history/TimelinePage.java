package dev.paceproof.report.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a history. */
public final class TimelinePage {
    private TimelinePage() {}

    public static Page of(Timeline history) {
        List<Timeline.Entry> entries = history.entries();
        TryPlan.Best best = history.best();
        String counted = best == null ? "run" : "attempt";
        List<Timeline.Entry> changes =
                entries.stream().filter(Timeline.Entry::changePoint).toList();
        String headline = Format.counted(entries.size(), counted) + ". "
                + (best == null
                        ? ""
                        : best.attempt() == 0
                                ? "The original is still the best. "
                                : "The best is attempt " + best.attempt() + total(entries) + ". ")
                + (changes.isEmpty()
                        ? ""
                        : "The level changes at " + counted + " "
                                + changes.stream()
                                        .map(entry -> Integer.toString(entry.number()))
                                        .collect(joining(" and at "))
                                + ".");
        List<Part> parts = new ArrayList<>();
        parts.add(new Part.Charts(charts(history, counted)));
        parts.add(new Part.Table(
                List.of(
                        counted,
                        "when (UTC)",
                        best == null ? "commit or run" : "note",
                        "verdict",
                        "gain",
                        "95% interval",
                        best == null ? "candidate" : "best",
                        ""),
                entries.stream()
                        .map(entry -> List.of(
                                Integer.toString(entry.number()),
                                entry.createdAt() == null
                                        ? Format.ABSENT
                                        : entry.createdAt()
                                                .toString()
                                                .substring(0, 16)
                                                .replace('T', ' '),
                                Format.shortened(entry.note(), 48),
                                entry.promoted() ? "promoted" : entry.verdict().replace('_', ' '),
                                entry.score() != null
                                        ? Format.percent(entry.score())
                                        : entry.screenedScore() != null
                                                ? "about " + Format.percent(entry.screenedScore())
                                                : Format.ABSENT,
                                Format.interval(entry.scoreInterval()),
                                entry.figure() == null || history.primaryMetric() == null
                                        ? Format.ABSENT
                                        : Format.number(entry.figure())
                                                + history.primaryMetric().unit(),
                                entry.changePoint()
                                        ? "new level"
                                        : entry.repeatOf() != null ? "repeats " + entry.repeatOf() : ""))
                        .toList(),
                false));
        Optional.ofNullable(best)
                .ifPresent(own -> parts.add(new Part.Command("The best's command line", own.command())));
        List<Part> details = best == null
                ? List.of()
                : List.of(
                        new Part.Heading("Why each ended as it did"),
                        new Part.Table(
                                List.of("attempt", "parent", "reason", "diff"),
                                entries.stream()
                                        .map(entry -> List.of(
                                                Integer.toString(entry.number()),
                                                String.valueOf(entry.parent()),
                                                entry.reason(),
                                                requireNonNullElse(entry.diff(), Format.ABSENT)))
                                        .toList(),
                                false));
        return new Page(history.name(), "history", Page.Tone.NEUTRAL, headline.strip(), parts, details);
    }

    private static String total(List<Timeline.Entry> entries) {
        return entries.reversed().stream()
                .flatMap(entry -> Stream.ofNullable(entry.totalSpeedup()))
                .findFirst()
                .map(speedup -> ", measured at " + Format.times(speedup) + " the original")
                .orElse("");
    }

    private static List<Chart> charts(Timeline history, String counted) {
        Policy.PrimaryMetric metric = history.primaryMetric();
        if (metric == null) {
            return List.of();
        }
        List<Timeline.Entry> all = history.entries();
        return Stream.of(
                        new Chart(
                                history.best() == null ? "The candidate over time" : "The best over time",
                                "Lower is better. A marked dot is the first of a new level.",
                                counted,
                                TrialParts.primaryLabel(metric),
                                true,
                                List.of(
                                        series("measured", Chart.Mark.LINE_WITH_DOTS, 1, all, Timeline.Entry::figure),
                                        series(
                                                "change point",
                                                Chart.Mark.RINGS,
                                                2,
                                                all,
                                                entry -> entry.changePoint() ? entry.figure() : null)),
                                List.of()),
                        new Chart(
                                "Each " + counted + " against its baseline",
                                "Higher is better. Only fresh pairs prove a gain.",
                                counted,
                                "gain, % less " + metric.resource(),
                                true,
                                Stream.of(
                                                series(
                                                        "from pairs",
                                                        Chart.Mark.DOTS,
                                                        1,
                                                        all,
                                                        entry -> percent(entry.score())),
                                                series(
                                                        "from a screen",
                                                        Chart.Mark.DOTS,
                                                        0,
                                                        all,
                                                        entry -> entry.score() == null
                                                                ? percent(entry.screenedScore())
                                                                : null),
                                                series(
                                                        "promoted",
                                                        Chart.Mark.RINGS,
                                                        2,
                                                        all,
                                                        entry -> entry.promoted() ? percent(entry.score()) : null))
                                        .filter(series -> !series.points().isEmpty())
                                        .toList(),
                                List.of(new Chart.Guide("", 0))))
                .filter(chart -> chart.series().stream()
                        .anyMatch(series -> !series.points().isEmpty()))
                .toList();
    }

    private static @Nullable Double percent(@Nullable Double share) {
        return share == null ? null : Double.valueOf(100 * share);
    }

    private static Chart.Series series(
            String name,
            Chart.Mark mark,
            int colour,
            List<Timeline.Entry> entries,
            Function<Timeline.Entry, @Nullable Double> height) {
        return new Chart.Series(
                name,
                mark,
                colour,
                entries.stream()
                        .flatMap(entry -> Stream.ofNullable(height.apply(entry))
                                .map(y -> Chart.Point.at(entry.number(), y, entry.note() + ": " + Format.number(y))))
                        .toList());
    }
}
