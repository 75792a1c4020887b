package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.bench.VllmResult;
import dev.paceproof.report.bench.VllmResult.Latency;
import dev.paceproof.spec.input.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code vllm bench serve} that say what to report and where. */
final class VllmResultFlags {
    @Option(
            names = "--percentile-metrics",
            paramLabel = "LIST",
            description = "Of ttft, tpot, itl and e2el. Default: the first three.")
    String percentileMetrics = "ttft,tpot,itl";

    @Option(names = "--metric-percentiles", paramLabel = "LIST", description = "Default: 99.")
    String metricPercentiles = "99";

    @Option(
            names = "--goodput",
            arity = "1..*",
            paramLabel = "METRIC:MS",
            description = "Ceilings on ttft, tpot or e2el.")
    List<String> goodput = new ArrayList<>();

    @Option(names = "--save-result", description = "Write the result file.")
    boolean save;

    @Option(names = "--save-detailed", description = "Put each request in it.")
    boolean detailed;

    @Option(names = "--append-result", description = "Add a line to it.")
    boolean append;

    @Option(names = "--result-dir", paramLabel = "DIR", description = "Default: the working directory.")
    Path folder = Path.of("");

    @Option(
            names = "--result-filename",
            paramLabel = "FILE",
            description = "Default: from the label, load, model and date.")
    @Nullable
    String fileName;

    @Option(names = "--metadata", arity = "0..*", paramLabel = "KEY=VALUE", description = "Pairs to put in it.")
    List<String> metadata = new ArrayList<>();

    @Option(names = "--label", description = "Default: the backend.")
    @Nullable
    String label;

    VllmResult.Wanted wanted(VllmLoadFlags load) {
        Map<Latency, Double> ceilingsMs = new EnumMap<>(Latency.class);
        pairs("--goodput", goodput, ":").forEach((metric, ms) -> {
            Latency latency = Value.ofFlag("--goodput", metric).choice(Latency.class);
            if (latency == Latency.ITL) {
                throw new InputException("--goodput takes ttft, tpot and e2el, not itl.");
            }
            ceilingsMs.put(latency, Value.ofFlag("--goodput " + metric, ms).number(0, 1e10));
        });
        return new VllmResult.Wanted(
                Value.ofFlag("--percentile-metrics", percentileMetrics).commaSeparated().stream()
                        .map(value -> value.choice(Latency.class))
                        .collect(Collectors.toSet()),
                Value.ofFlag("--metric-percentiles", metricPercentiles).commaSeparated().stream()
                        .map(value -> value.number(0, 100))
                        .toList(),
                ceilingsMs,
                detailed,
                load.maxConcurrency,
                load.rate());
    }

    Map<String, String> metadata() {
        return pairs("--metadata", metadata, "=");
    }

    /** The error does not repeat the item, which may be a key. */
    static Map<String, String> pairs(String flag, List<String> items, String separator) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String item : items) {
            String[] pair = item.split(separator, 2);
            if (pair.length < 2) {
                throw new InputException("Each value of " + flag + " must be written as KEY" + separator + "VALUE.");
            }
            pairs.put(pair[0].strip(), pair[1].strip());
        }
        return pairs;
    }

    /** Empty when no file is asked for. The model's name may come from the server, so only its last part is used. */
    Optional<Path> file(VllmLoadFlags load, String model, String date) {
        if (!save && !append) {
            return Optional.empty();
        }
        String rate = Double.isInfinite(load.rate())
                ? "inf"
                : BigDecimal.valueOf(load.rate()).toPlainString();
        String usual = "%s-%s%s-%s-%s.json"
                .formatted(
                        requireNonNullElse(label, load.backend),
                        load.rampStrategy == null
                                ? rate + "qps"
                                : "ramp-up-%s-%sqps-%sqps".formatted(load.rampStrategy, load.rampStart, load.rampEnd),
                        load.maxConcurrency == null ? "" : "-concurrency" + load.maxConcurrency,
                        Format.shortened(model.substring(model.lastIndexOf('/') + 1), 100)
                                .replaceAll("[^ -~]", "_"),
                        date);
        return Optional.of(folder.resolve(requireNonNullElse(fileName, usual)));
    }
}
