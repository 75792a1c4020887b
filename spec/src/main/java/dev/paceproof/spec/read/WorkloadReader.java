package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the {@code workload} section. */
public final class WorkloadReader {
    private WorkloadReader() {}

    /** The environment is where an API key comes from. */
    public static Workload read(Section section, Map<String, String> environment) {
        return read(section, environment, prompts(section, DatasetSources.UNREAD));
    }

    static Workload read(Section section, Map<String, String> environment, Prompts prompts) {
        return new Workload(
                section.orNull(WorkloadKeys.MODEL),
                prompts,
                traffic(section, prompts),
                request(section, environment),
                section.orNull(WorkloadKeys.WARMUP),
                section.read(WorkloadKeys.TIMEOUT));
    }

    /** Replays a dataset of lengths and times, unless other traffic is asked for. */
    static void replayUnlessOtherTraffic(Settings settings, Section section, Prompts prompts) {
        boolean trafficGiven = Stream.of(
                        WorkloadKeys.RATE,
                        WorkloadKeys.ARRIVALS,
                        WorkloadKeys.CONCURRENCY,
                        WorkloadKeys.RAMP_TO_CONCURRENCY,
                        WorkloadKeys.ROWS_PER_TIER,
                        WorkloadKeys.SHUFFLE)
                .anyMatch(section::has);
        if (!trafficGiven && prompts.facts().timedTrace()) {
            settings.override(WorkloadKeys.ARRIVALS, "--arrivals", "trace");
        }
    }

    static Prompts prompts(Section section, DatasetSources sources) {
        List<Prompts.Tier> tiers = tiers(section);
        Optional<Value> prefix = section.get(WorkloadKeys.SHARED_PREFIX_TOKENS);
        int prefixTokens = section.read(WorkloadKeys.SHARED_PREFIX_TOKENS);
        if (!DatasetReader.named(section) && tiers.stream().anyMatch(tier -> tier.inputTokens() <= prefixTokens)) {
            throw prefix.orElseThrow()
                    .error("is part of each prompt's input tokens, so it must be fewer than they are.");
        }
        return new DatasetReader(section, sources)
                .complete(new Prompts(
                        tiers,
                        section.read(WorkloadKeys.OUTPUT_TOKENS),
                        section.has(WorkloadKeys.OUTPUT_TOKENS),
                        section.read(WorkloadKeys.LENGTH_SPREAD),
                        prefixTokens,
                        section.read(WorkloadKeys.PREFIX_GROUPS),
                        section.read(WorkloadKeys.TURNS),
                        null,
                        section.orNull(WorkloadKeys.DATASET_FORMAT)));
    }

    private static List<Prompts.Tier> tiers(Section section) {
        Optional<Value> given = section.get(WorkloadKeys.INPUT_TOKENS);
        List<Integer> lengths = section.read(WorkloadKeys.INPUT_TOKENS);
        if (lengths.isEmpty()
                || lengths.size() > WorkloadKeys.MAX_TIERS
                || Set.copyOf(lengths).size() < lengths.size()) {
            throw given.orElseThrow().error("must list from 1 to " + WorkloadKeys.MAX_TIERS + " different lengths.");
        }
        Optional<Value> weighted = section.get(WorkloadKeys.TIER_WEIGHTS);
        List<Double> weights = section.given(WorkloadKeys.TIER_WEIGHTS)
                .filter(_ -> !DatasetReader.tiersByColumn(section))
                .orElse(Collections.nCopies(lengths.size(), 1.0));
        if (weights.size() != lengths.size()) {
            throw weighted.orElseThrow()
                    .error("must have one weight for each of the " + lengths.size() + " input lengths.");
        }
        return IntStream.range(0, lengths.size())
                .mapToObj(i -> new Prompts.Tier(lengths.get(i), weights.get(i)))
                .toList();
    }

    private static Traffic traffic(Section section, Prompts prompts) {
        Double rate = section.orNull(WorkloadKeys.RATE);
        Traffic.Arrivals arrivals = section.given(WorkloadKeys.ARRIVALS)
                .orElse(section.has(WorkloadKeys.BURSTINESS) ? Traffic.Arrivals.BURSTY : Traffic.Arrivals.POISSON);
        boolean trace = arrivals == Traffic.Arrivals.TRACE;
        if (trace) {
            needs(
                    section,
                    WorkloadKeys.ARRIVALS,
                    DatasetReader.named(section),
                    "is trace, which needs a dataset with times. Add --dataset.");
            needs(
                    section,
                    WorkloadKeys.RATE,
                    false,
                    "cannot go with a trace, which has its own times. Use --trace-speed.");
            Stream.of(WorkloadKeys.ROWS_PER_TIER, WorkloadKeys.SHUFFLE)
                    .forEach(key -> needs(
                            section,
                            key,
                            false,
                            "cannot go with a trace, whose rows are sent as they came. Remove one of them."));
        } else {
            for (Key<?> key : List.of(WorkloadKeys.ARRIVALS, WorkloadKeys.BURSTINESS, WorkloadKeys.RAMP_TO_RATE)) {
                needs(section, key, rate != null, "has no effect without a rate. Add --rate, or remove it.");
            }
        }
        needs(
                section,
                WorkloadKeys.BURSTINESS,
                arrivals == Traffic.Arrivals.BURSTY,
                "needs bursty arrivals. Add --arrivals bursty.");
        needs(section, WorkloadKeys.TRACE_SPEED, trace, "needs a trace. Add --arrivals trace.");
        Long durationMs = section.orNull(WorkloadKeys.DURATION);
        Integer requests = section.orNull(WorkloadKeys.REQUESTS);
        Integer concurrency = section.orNull(WorkloadKeys.CONCURRENCY);
        int fewestSlots = requireNonNullElse(concurrency, 1);
        Integer rampTo = section.get(WorkloadKeys.RAMP_TO_CONCURRENCY)
                .map(value -> value.integer(fewestSlots, WorkloadKeys.MAX_CONCURRENCY))
                .orElse(null);
        needs(
                section,
                WorkloadKeys.RAMP_SHAPE,
                section.has(WorkloadKeys.RAMP_TO_RATE) && durationMs == null,
                "needs a ramp of the rate over a number of requests. Add --ramp-to-rate, with no duration.");
        boolean byRows = section.has(WorkloadKeys.ROWS) || section.has(WorkloadKeys.ROWS_PER_TIER);
        for (Key<?> key : List.of(WorkloadKeys.ROWS, WorkloadKeys.ROWS_PER_TIER)) {
            needs(
                    section,
                    key,
                    requests == null && durationMs == null,
                    "cannot go with a number of requests or a duration. Remove one of them.");
        }
        // Sessions are sent whole, so the number of their requests is not known beforehand.
        if (requests == null && durationMs == null && prompts.facts().turnsPerRow() <= prompts.turns()) {
            if (byRows) {
                requests = prompts.facts().turnsPerRow() > 1
                        ? null
                        : Integer.valueOf(Math.max(1, prompts.facts().rows()));
            } else if (!trace) {
                requests = Math.max(16, 2 * requireNonNullElse(rampTo, fewestSlots));
            }
        }
        if ((rate == null && !trace) || rampTo != null) {
            concurrency = fewestSlots;
        }
        return new Traffic(
                requests,
                durationMs,
                concurrency,
                rate,
                arrivals,
                arrivals == Traffic.Arrivals.BURSTY ? section.read(WorkloadKeys.BURSTINESS) : 1.0,
                section.orNull(WorkloadKeys.RAMP_TO_RATE),
                rampTo,
                section.read(WorkloadKeys.TRACE_SPEED),
                section.orNull(WorkloadKeys.RAMP_SHAPE));
    }

    static void needs(Section section, Key<?> key, boolean met, String problem) {
        Optional<Value> value = section.get(key);
        if (value.isPresent() && !met) {
            throw value.get().error(problem);
        }
    }

    private static RequestOptions request(Section section, Map<String, String> environment) {
        SortedMap<String, JsonNode> extraBody = new TreeMap<>();
        fileThenFlag(section, WorkloadKeys.EXTRA_BODY, (key, value) -> extraBody.put(key, value.json()));
        return new RequestOptions(
                section.read(WorkloadKeys.API),
                section.orNull(WorkloadKeys.PATH),
                section.read(WorkloadKeys.STREAM),
                section.read(WorkloadKeys.TEMPERATURE),
                section.orNull(WorkloadKeys.TOP_P),
                section.orNull(WorkloadKeys.TOP_K),
                section.read(WorkloadKeys.FIXED_LENGTH),
                headers(section, environment),
                extraBody);
    }

    static String path(Value value) {
        if (!value.text().matches("/[!-~]*")) {
            throw value.error("must start with / and hold no spaces, such as /v1/completions.");
        }
        return value.text();
    }

    private static SortedMap<String, String> headers(Section section, Map<String, String> environment) {
        SortedMap<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Optional<Value> variable = section.get(WorkloadKeys.API_KEY_ENV);
        String key = environment
                .getOrDefault(section.read(WorkloadKeys.API_KEY_ENV), "")
                .strip();
        if (!key.isEmpty()) {
            headers.put("Authorization", "Bearer " + key);
        } else if (variable.isPresent()) {
            throw variable.get()
                    .error("names an environment variable that is not set. Export the key under that name.");
        }
        fileThenFlag(section, WorkloadKeys.HEADERS, (name, value) -> {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.text().matches("[ -~\\t]*")) {
                throw value.error("is not a valid header: it needs a name with no spaces and one line of ASCII text.");
            }
            headers.put(name, value.text().strip());
        });
        return headers;
    }

    /** A flag's entries join the file's, and win where both have a key. */
    static void fileThenFlag(Section section, Key<?> key, BiConsumer<String, Value> each) {
        section.inFile(key).ifPresent(map -> map.entries().forEach(each));
        section.flag(key).ifPresent(map -> map.entries().forEach(each));
    }
}
