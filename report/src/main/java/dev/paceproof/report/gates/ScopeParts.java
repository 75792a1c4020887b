package dev.paceproof.report.gates;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.DamageFigures.Estimate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays out what a verdict does not cover, and how much damage it tolerates. Judge 1 gives neither. */
public final class ScopeParts {
    private ScopeParts() {}

    public static List<Part> untested(@Nullable List<Untested> untested) {
        return untested == null || untested.isEmpty()
                ? List.of()
                : List.of(
                        new Part.Heading("What was not tested"),
                        new Part.Notes("untested", Page.Tone.WARNING, byReason(untested)));
    }

    /** Each reason once, after the behaviours that it holds for. */
    private static List<String> byReason(List<Untested> untested) {
        return untested.stream()
                .collect(Collectors.groupingBy(
                        Untested::reason,
                        LinkedHashMap::new,
                        Collectors.mapping(each -> each.code().words(), Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(group -> group.getValue() + " – " + group.getKey())
                .toList();
    }

    public static List<Part> damage(@Nullable DamageFigures damage) {
        if (damage == null) {
            return List.of();
        }
        DamageFigures.Accuracy tasks = damage.taskAccuracy();
        return List.of(
                new Part.Heading("Damage, with 95% intervals"),
                new Part.Table(
                        List.of("", "candidate", "the baseline's own", "from"),
                        List.of(
                                row("top-1 agreement", damage.top1Agreement(), Format::percent),
                                row("mean margin, nats", damage.meanMargin(), Format::number),
                                row("KL divergence, nats", damage.klDivergence(), Format::number),
                                tasks == null
                                        ? unmeasured("task accuracy")
                                        : List.of(
                                                "task accuracy",
                                                Format.percent(tasks.candidate()) + ", a change of "
                                                        + cell(tasks.difference(), Format::percent),
                                                Format.percent(tasks.baseline()),
                                                Format.count(tasks.difference().count()) + " tasks")),
                        true));
    }

    private static List<String> row(
            String name, DamageFigures.@Nullable Measure measure, DoubleFunction<String> amount) {
        return measure == null
                ? unmeasured(name)
                : List.of(
                        name,
                        cell(measure.candidate(), amount),
                        cell(measure.baseline(), amount),
                        Format.count(measure.candidate().count()) + " tokens");
    }

    private static List<String> unmeasured(String name) {
        return List.of(name, "not measured", "", "");
    }

    private static String cell(@Nullable Estimate estimate, DoubleFunction<String> amount) {
        if (estimate == null) {
            return Format.ABSENT;
        }
        List<Double> interval = estimate.interval();
        return amount.apply(estimate.value())
                + (interval == null
                        ? ""
                        : " (" + amount.apply(interval.getFirst()) + " to " + amount.apply(interval.getLast()) + ")");
    }
}
