package dev.paceproof.report.trial;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.TimePart;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/** Shows where a run's time went. */
public final class TimeParts {
    private static final double LEAST_SHARE_NAMED = 0.03;

    private TimeParts() {}

    /** The timed load first, and then the largest parts, such as "timed load 48%, starting engines 20%". */
    public static String shares(SortedMap<TimePart, Long> phasesMs) {
        double totalMs = total(phasesMs);
        return phasesMs.entrySet().stream()
                .filter(part -> part.getKey() == TimePart.TIMED_LOAD || part.getValue() >= LEAST_SHARE_NAMED * totalMs)
                .sorted(Comparator.comparingLong(
                        part -> part.getKey() == TimePart.TIMED_LOAD ? Long.MIN_VALUE : -part.getValue()))
                .map(part -> part.getKey().words() + " " + Math.round(100 * part.getValue() / totalMs) + "%")
                .collect(joining(", "));
    }

    /** One line for the first screen. Nothing under a judge that did not split the time. */
    public static List<Part> line(TimeSpent time) {
        SortedMap<TimePart, Long> phasesMs = time.phasesMs();
        return phasesMs == null || phasesMs.isEmpty()
                ? List.of()
                : List.of(new Part.Notes("time", Page.Tone.NEUTRAL, List.of(shares(phasesMs))));
    }

    static List<Part> table(TimeSpent time) {
        SortedMap<TimePart, Long> phasesMs = time.phasesMs();
        return phasesMs == null || phasesMs.isEmpty()
                ? List.of()
                : List.of(
                        new Part.Heading("Where the time went"),
                        new Part.Table(
                                List.of("phase", "time", "share"),
                                phasesMs.entrySet().stream()
                                        .map(part -> List.of(
                                                part.getKey().words(),
                                                Format.duration(part.getValue()),
                                                Format.percent(part.getValue() / total(phasesMs))))
                                        .toList(),
                                true));
    }

    private static double total(SortedMap<TimePart, Long> phasesMs) {
        return phasesMs.values().stream().mapToDouble(Long::doubleValue).sum();
    }
}
