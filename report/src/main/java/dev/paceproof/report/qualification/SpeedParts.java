package dev.paceproof.report.qualification;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.ChatSection;
import dev.paceproof.judge.result.qualification.ThroughputSection;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A qualification's chat, throughput and start-up. Each gives nothing when its section was not reached. */
final class SpeedParts {
    private SpeedParts() {}

    static List<Part> chat(QualificationResult result) {
        ChatSection chat = result.chat();
        String best = result.headline().reference();
        ChatSection.Paired paired = chat == null ? null : chat.paired().get(best);
        if (chat == null || paired == null) {
            return List.of();
        }
        List<List<String>> rows = paired.prompts().stream()
                .map(prompt -> {
                    ChatSection.OnPrompt theirs =
                            requireNonNull(chat.sides().get(best)).prompts().get(prompt.index());
                    ChatSection.OnPrompt own = requireNonNull(chat.sides().get(Side.CANDIDATE))
                            .prompts()
                            .get(prompt.index());
                    return List.of(
                            Format.shortened(own.prompt(), 70),
                            change(Change.LOWER_IS_BETTER, theirs.e2eS(), own.e2eS()),
                            change(Change.LOWER_IS_BETTER, theirs.firstVisibleS(), own.firstVisibleS()),
                            change(Change.NEITHER_IS_BETTER, theirs.outputTokens(), own.outputTokens()),
                            theirs.noFinalAnswer() + " → " + own.noFinalAnswer(),
                            Format.percent(prompt.score()),
                            Format.interval(prompt.scoreInterval()));
                })
                .toList();
        return List.of(
                new Part.Heading("Chat"),
                new Part.Paragraph("Medians, as " + best + " → candidate, over "
                        + Format.counted(paired.answers(), "paired answer") + ", of which "
                        + paired.identicalAnswers()
                        + " are the same text. The score compares times at the reference's length, so a shorter answer earns nothing."
                        + " The median paired answer takes " + Format.percent(Math.abs(paired.medianReduction()))
                        + (paired.medianReduction() < 0 ? " more" : " less") + " time."),
                new Part.Table(
                        List.of(
                                "prompt",
                                "answer, s",
                                "first visible, s",
                                "tokens",
                                "no answer",
                                "score",
                                "95% interval"),
                        rows,
                        true));
    }

    private static String change(Change better, @Nullable Summary from, @Nullable Summary to) {
        return better.fromTo(from == null ? null : from.median(), to == null ? null : to.median());
    }

    private static String median(@Nullable Summary summary) {
        return Format.number(summary == null ? null : summary.median());
    }

    static List<Part> throughput(QualificationResult result) {
        Map<String, Map<Integer, ThroughputSection.Level>> sides = requireNonNullElse(result.throughput(), Map.of());
        String best = result.headline().reference();
        Map<Integer, ThroughputSection.Level> own = sides.get(Side.CANDIDATE);
        Map<Integer, ThroughputSection.Level> theirs = sides.get(best);
        if (own == null || theirs == null) {
            return List.of();
        }
        List<List<String>> rows = new ArrayList<>();
        own.forEach((slots, level) -> level.workloads().forEach((name, cell) -> {
            ThroughputSection.Cell other =
                    requireNonNull(requireNonNull(theirs.get(slots)).workloads().get(name));
            List<Double> interval = cell.speedupInterval();
            rows.add(List.of(
                    cell.inputTokens() + " in, " + cell.outputTokens() + " out, " + slots + " at a time",
                    change(Change.HIGHER_IS_BETTER, other.aggregateOutputTokensS(), cell.aggregateOutputTokensS()),
                    change(Change.LOWER_IS_BETTER, other.ttftS(), cell.ttftS()),
                    change(Change.HIGHER_IS_BETTER, other.decodeTokensS(), cell.decodeTokensS()),
                    Target.Unit.TIMES.amount(cell.speedup()),
                    interval == null
                            ? Format.ABSENT
                            : Format.times(interval.getFirst()) + " to " + Format.times(interval.getLast())));
        }));
        return List.of(
                new Part.Heading("Throughput"),
                new Part.Paragraph("Medians, as " + best + " → candidate."),
                new Part.Table(
                        List.of(
                                "load",
                                "output tokens a second",
                                "first token, s",
                                "decode tokens a second",
                                "speed",
                                "95% interval"),
                        rows,
                        true),
                new Part.Charts(
                        own.size() < 2
                                ? List.of()
                                : own.values().iterator().next().workloads().entrySet().stream()
                                        .map(workload -> scaling(
                                                result,
                                                sides,
                                                workload.getKey(),
                                                workload.getValue().inputTokens()))
                                        .toList()));
    }

    private static Chart scaling(
            QualificationResult result,
            Map<String, Map<Integer, ThroughputSection.Level>> sides,
            String workload,
            int inputTokens) {
        List<Chart.Series> lines = new ArrayList<>();
        sides.forEach((side, levels) -> {
            List<Chart.Point> points = new ArrayList<>();
            levels.forEach((slots, level) -> Optional.ofNullable(
                            level.workloads().get(workload))
                    .map(ThroughputSection.Cell::aggregateOutputTokensS)
                    .ifPresent(rate -> points.add(Chart.Point.at(slots, rate.median(), side + ": " + median(rate)))));
            lines.add(new Chart.Series(side, Chart.Mark.LINE_WITH_DOTS, colour(result, side), points));
        });
        return new Chart(
                "Throughput at " + inputTokens + " tokens in",
                "The median over launches. Higher is better.",
                "requests at a time",
                "output tokens a second",
                true,
                lines,
                List.of(new Chart.Guide("", 0)));
    }

    /** The best reference and the candidate keep the colours of a comparison's two sides. */
    static int colour(QualificationResult result, String side) {
        List<String> others = result.sides().keySet().stream()
                .filter(name -> !name.equals(Side.CANDIDATE)
                        && !name.equals(result.headline().reference()))
                .toList();
        return others.contains(side) ? 2 + others.indexOf(side) % 2 : side.equals(Side.CANDIDATE) ? 1 : 0;
    }

    static List<Part> startup(QualificationResult result) {
        return result.startupSummary().isEmpty()
                ? List.of()
                : List.of(
                        new Part.Heading("Start-up"),
                        new Part.Paragraph(
                                "Median seconds from the start of the process. Each launch is classed by the state that was found just before it."
                                        + " An engine that keeps nothing in its cache folder always starts with an empty cache."),
                        new Part.Table(
                                List.of(
                                        "state",
                                        "side",
                                        "launches",
                                        "health",
                                        "first visible answer",
                                        "first completed answer",
                                        "change",
                                        "unload"),
                                result.startupSummary().stream()
                                        .map(each -> {
                                            var reference = result.startupSummary().stream()
                                                    .filter(other -> each.side().equals(Side.CANDIDATE)
                                                            && other.state().equals(each.state())
                                                            && other.side()
                                                                    .equals(result.headline()
                                                                            .reference()))
                                                    .findFirst();
                                            return List.of(
                                                    each.state().words(),
                                                    each.side(),
                                                    Integer.toString(each.launches()),
                                                    median(each.healthSeconds()),
                                                    median(each.firstVisibleAnswerSeconds()),
                                                    median(each.firstCompletedResponseSeconds()),
                                                    reference
                                                            .map(other -> other.firstCompletedResponseSeconds())
                                                            .flatMap(theirs -> Optional.ofNullable(
                                                                            each.firstCompletedResponseSeconds())
                                                                    .map(own -> Change.LOWER_IS_BETTER.cell(
                                                                            theirs.median(), own.median())))
                                                            .orElse(""),
                                                    median(each.unloadSeconds()));
                                        })
                                        .toList(),
                                true));
    }
}
