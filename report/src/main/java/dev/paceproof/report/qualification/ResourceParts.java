package dev.paceproof.report.qualification;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.identity.Usage;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.ResourceSection;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Change;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A qualification's resources: peaks by side, a launch of each as a time series, and what the user's own command collected. */
final class ResourceParts {
    /** One thing that is sampled. Its values are in the unit that its name ends in. */
    private record Gauge(String name, Function<Usage, @Nullable Double> read) {}

    private static final List<Gauge> GAUGES = List.of(
            new Gauge("anonymous memory, MiB", usage -> mebibytes(usage.anonymousBytes())),
            new Gauge("file pages, MiB", usage -> mebibytes(usage.fileBytes())),
            new Gauge("CPU, cores", Usage::cpuCores),
            new Gauge("GPU memory, MiB", usage -> devices(usage, gpu -> mebibytes(gpu.memoryBytes()), Double::sum)),
            new Gauge("GPU temperature, °C", usage -> devices(usage, Usage.Gpu::temperatureC, Math::max)),
            new Gauge("GPU power, W", usage -> devices(usage, Usage.Gpu::powerW, Double::sum)),
            new Gauge("GPU clock, MHz", usage -> devices(usage, Usage.Gpu::clockMhz, Math::max)));

    private ResourceParts() {}

    static List<Part> of(QualificationResult result) {
        Map<String, ResourceSection.Peaks> sides = result.resources().sides();
        if (sides.isEmpty()) {
            return List.of();
        }
        List<List<String>> rows = new ArrayList<>();
        Optional<ResourceSection.Peaks> reference =
                Optional.ofNullable(sides.get(result.headline().reference()));
        Optional<ResourceSection.Peaks> candidate = Optional.ofNullable(sides.get(Side.CANDIDATE));
        BiConsumer<String, Function<ResourceSection.Peaks, @Nullable Double>> row = (label, figure) -> {
            List<String> cells = sides.values().stream()
                    .map(peaks -> Format.number(figure.apply(peaks)))
                    .toList();
            if (!cells.stream().allMatch(Format.ABSENT::equals)) {
                Change better = label.contains("memory") ? Change.LOWER_IS_BETTER : Change.NEITHER_IS_BETTER;
                rows.add(Stream.of(
                                List.of(label),
                                cells,
                                List.of(better.cell(
                                        reference.map(figure).orElse(null),
                                        candidate.map(figure).orElse(null))))
                        .flatMap(List::stream)
                        .toList());
            }
        };
        row.accept(
                "resident memory, MiB",
                peaks -> peaks.peakMemoryBytes() == null ? null : peaks.peakMemoryBytes() / 0x1p20);
        row.accept(
                "GPU memory above what was held before, MiB",
                peaks -> peaks.peakGpuMemoryBytes() == null ? null : peaks.peakGpuMemoryBytes() / 0x1p20);
        GAUGES.forEach(gauge -> row.accept(
                gauge.name(),
                peaks -> peaks.sampled() == null ? null : gauge.read().apply(peaks.sampled())));
        List<String> throttled =
                sides.values().stream().map(ResourceParts::throttling).toList();
        if (!throttled.stream().allMatch(Format.ABSENT::equals)) {
            rows.add(Stream.of(List.of("GPU throttling"), throttled, List.of(""))
                    .flatMap(List::stream)
                    .toList());
        }
        List<Part> parts = new ArrayList<>(List.of(new Part.Heading("Resources")));
        if (!rows.isEmpty()) {
            parts.add(new Part.Table(
                    Stream.of(List.of("peak over the paired launches"), sides.keySet(), List.of("change"))
                            .flatMap(Collection::stream)
                            .toList(),
                    rows,
                    true));
        }
        parts.add(new Part.Charts(GAUGES.stream()
                .map(gauge -> chart(result, gauge))
                .filter(chart -> !chart.series().isEmpty())
                .toList()));
        Map<String, Set<String>> absent = new LinkedHashMap<>();
        sides.values()
                .forEach(peaks -> peaks.absent()
                        .forEach((figure, why) -> absent.computeIfAbsent(why, _ -> new TreeSet<>())
                                .add(figure)));
        parts.add(new Part.Notes(
                "not measured",
                Page.Tone.NEUTRAL,
                absent.entrySet().stream()
                        .map(entry -> String.join(", ", entry.getValue()) + " – " + entry.getKey())
                        .toList()));
        sides.keySet()
                .forEach(side -> result.startup().values().stream()
                        .filter(start -> start.side().equals(side))
                        .flatMap(start -> Stream.ofNullable(start.collected()))
                        .reduce((_, later) -> later)
                        .ifPresent(json -> parts.add(new Part.Verbatim(
                                "What the collect command said of " + side, Format.shortened(json.toString(), 2000)))));
        return parts;
    }

    private static String throttling(ResourceSection.Peaks peaks) {
        List<List<String>> known = Optional.ofNullable(peaks.sampled()).stream()
                .flatMap(usage -> usage.gpus().stream())
                .flatMap(gpu -> Stream.ofNullable(gpu.throttling()))
                .toList();
        String reasons = known.stream().flatMap(List::stream).distinct().collect(joining(", "));
        return known.isEmpty() ? Format.ABSENT : reasons.isEmpty() ? "none" : reasons;
    }

    /** The fourth pair is the last that is sure to run every section, and it finds the caches filled. */
    private static Chart chart(QualificationResult result, Gauge gauge) {
        List<Chart.Series> lines = new ArrayList<>();
        for (String side : result.resources().sides().keySet()) {
            List<Chart.Point> points = new ArrayList<>();
            result.resources().launches().values().stream()
                    .filter(use -> use.side().equals(side) && use.purpose() == Purpose.PAIR)
                    .limit(Policy.FEWEST_PAIRS)
                    .reduce((_, later) -> later)
                    .stream()
                    .flatMap(use -> use.log().series().stream())
                    .forEach(usage -> {
                        Double value = gauge.read().apply(usage);
                        if (value != null) {
                            points.add(Chart.Point.at(usage.atMs() / 1000.0, value, ""));
                        }
                    });
            if (points.size() > 1) {
                lines.add(new Chart.Series(side, Chart.Mark.LINE, SpeedParts.colour(result, side), points));
            }
        }
        return new Chart(
                "Over one launch: " + gauge.name(),
                "One paired launch of each side, all doing the same work.",
                "seconds since the start",
                gauge.name(),
                false,
                lines,
                List.of(new Chart.Guide("", 0)));
    }

    private static @Nullable Double devices(
            Usage usage, Function<Usage.Gpu, @Nullable Double> figure, BinaryOperator<Double> join) {
        return usage.gpus().stream()
                .flatMap(gpu -> Stream.ofNullable(figure.apply(gpu)))
                .reduce(join)
                .orElse(null);
    }

    private static @Nullable Double mebibytes(@Nullable Long bytes) {
        return bytes == null ? null : bytes / 0x1p20;
    }
}
