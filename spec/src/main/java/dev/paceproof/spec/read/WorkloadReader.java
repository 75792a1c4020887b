package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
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
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the {@code workload} section. */
public final class WorkloadReader {
    /** The keys that decide what is asked. */
    static final List<String> PROMPT_KEYS = List.of(
            "input_tokens",
            "tier_weights",
            "output_tokens",
            "length_spread",
            "shared_prefix_tokens",
            "prefix_groups",
            "turns",
            "dataset",
            "dataset_format");

    public static final List<String> KEYS = Stream.of(
                    List.of("model", "api", "path", "stream"),
                    PROMPT_KEYS,
                    List.of(
                            "requests",
                            "duration",
                            "concurrency",
                            "rate",
                            "arrivals",
                            "burstiness",
                            "ramp_to_rate",
                            "ramp_to_concurrency",
                            "trace_speed",
                            "warmup",
                            "seed",
                            "timeout",
                            "temperature",
                            "top_p",
                            "top_k",
                            "fixed_length",
                            "headers",
                            "extra_body",
                            "api_key_env"))
            .flatMap(List::stream)
            .toList();
    public static final String API_KEY_VARIABLE = "PACEPROOF_API_KEY";

    private static final int MAX_TOKENS = 1 << 20;
    private static final int MAX_REQUESTS = 1_000_000_000;
    private static final int MAX_CONCURRENCY = 20_000;

    private WorkloadReader() {}

    /** The environment is where an API key comes from. */
    public static Workload read(Section section, Map<String, String> environment) {
        return new Workload(
                section.get("model").map(Value::text).orElse(null),
                prompts(section),
                traffic(section),
                request(section, environment),
                section.get("warmup")
                        .map(value -> value.integer(0, MAX_REQUESTS))
                        .orElse(null),
                section.get("timeout").map(Value::spanMs).orElse(600_000L));
    }

    /** Replays a dataset of lengths and times, which the predicate tells, unless other traffic is asked for. */
    public static Workload readOrReplay(
            Settings settings, Section section, Map<String, String> environment, Predicate<Prompts> timedTrace) {
        boolean trafficGiven = Stream.of("rate", "arrivals", "concurrency", "ramp_to_concurrency")
                .anyMatch(key -> section.get(key).isPresent());
        if (!trafficGiven && timedTrace.test(prompts(section))) {
            settings.override("workload.arrivals", "--arrivals", "trace");
        }
        return read(section, environment);
    }

    private static Prompts prompts(Section section) {
        List<Prompts.Tier> tiers = tiers(section);
        Optional<Value> prefix = section.get("shared_prefix_tokens");
        int prefixTokens = prefix.map(value -> value.integer(0, MAX_TOKENS)).orElse(0);
        if (section.get("dataset").isEmpty() && tiers.stream().anyMatch(tier -> tier.inputTokens() <= prefixTokens)) {
            throw prefix.orElseThrow()
                    .error("is part of each prompt's input tokens, so it must be fewer than they are.");
        }
        return new Prompts(
                tiers,
                section.get("output_tokens")
                        .map(value -> value.integer(1, MAX_TOKENS))
                        .orElse(64),
                section.get("output_tokens").isPresent(),
                section.get("length_spread").map(value -> value.share(0.99)).orElse(0.0),
                prefixTokens,
                section.get("prefix_groups")
                        .map(value -> value.integer(1, 100_000))
                        .orElse(1),
                section.get("turns").map(value -> value.integer(1, 1000)).orElse(1),
                section.get("dataset").map(value -> value.path().toString()).orElse(null),
                section.get("dataset_format")
                        .map(value -> value.choice(Prompts.DatasetFormat.class))
                        .orElse(null));
    }

    private static List<Prompts.Tier> tiers(Section section) {
        Optional<Value> given = section.get("input_tokens");
        List<Integer> lengths = given.map(list -> list.commaSeparated().stream()
                        .map(value -> value.integer(1, MAX_TOKENS))
                        .toList())
                .orElse(List.of(128));
        if (lengths.isEmpty() || lengths.size() > 64 || Set.copyOf(lengths).size() < lengths.size()) {
            throw given.orElseThrow().error("must list from 1 to 64 different lengths.");
        }
        Optional<Value> weighted = section.get("tier_weights");
        List<Double> weights = weighted.map(list -> list.commaSeparated().stream()
                        .map(value -> value.number(0.001, 1e6))
                        .toList())
                .orElse(Collections.nCopies(lengths.size(), 1.0));
        if (weights.size() != lengths.size()) {
            throw weighted.orElseThrow()
                    .error("must have one weight for each of the " + lengths.size() + " input lengths.");
        }
        return IntStream.range(0, lengths.size())
                .mapToObj(i -> new Prompts.Tier(lengths.get(i), weights.get(i)))
                .toList();
    }

    private static Traffic traffic(Section section) {
        Double rate =
                section.get("rate").map(value -> value.number(0.0001, 1e7)).orElse(null);
        Traffic.Arrivals arrivals = section.get("arrivals")
                .map(value -> value.choice(Traffic.Arrivals.class))
                .orElse(section.get("burstiness").isPresent() ? Traffic.Arrivals.BURSTY : Traffic.Arrivals.POISSON);
        boolean trace = arrivals == Traffic.Arrivals.TRACE;
        if (trace) {
            needs(
                    section,
                    "arrivals",
                    section.get("dataset").isPresent(),
                    "is trace, which needs a dataset with times. Add --dataset.");
            needs(section, "rate", false, "cannot go with a trace, which has its own times. Use --trace-speed.");
        } else {
            for (String key : List.of("arrivals", "burstiness", "ramp_to_rate")) {
                needs(section, key, rate != null, "has no effect without a rate. Add --rate, or remove it.");
            }
        }
        needs(
                section,
                "burstiness",
                arrivals == Traffic.Arrivals.BURSTY,
                "needs bursty arrivals. Add --arrivals bursty.");
        needs(section, "trace_speed", trace, "needs a trace. Add --arrivals trace.");
        Long durationMs = section.get("duration").map(Value::spanMs).orElse(null);
        Integer requests = section.get("requests")
                .map(value -> value.integer(1, MAX_REQUESTS))
                .orElse(null);
        Integer concurrency = section.get("concurrency")
                .map(value -> value.integer(1, MAX_CONCURRENCY))
                .orElse(null);
        int fewestSlots = requireNonNullElse(concurrency, 1);
        Integer rampTo = section.get("ramp_to_concurrency")
                .map(value -> value.integer(fewestSlots, MAX_CONCURRENCY))
                .orElse(null);
        if (requests == null && durationMs == null && !trace) {
            requests = Math.max(16, 2 * requireNonNullElse(rampTo, fewestSlots));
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
                section.get("burstiness")
                        .map(value -> value.number(0.001, 1000))
                        .orElse(arrivals == Traffic.Arrivals.BURSTY ? 0.25 : 1.0),
                section.get("ramp_to_rate")
                        .map(value -> value.number(0.0001, 1e7))
                        .orElse(null),
                rampTo,
                section.get("trace_speed")
                        .map(value -> value.number(0.001, 1e6))
                        .orElse(1.0));
    }

    private static void needs(Section section, String key, boolean met, String problem) {
        Optional<Value> value = section.get(key);
        if (value.isPresent() && !met) {
            throw value.get().error(problem);
        }
    }

    private static RequestOptions request(Section section, Map<String, String> environment) {
        SortedMap<String, JsonNode> extraBody = new TreeMap<>();
        fileThenFlag(section, "extra_body", (key, value) -> extraBody.put(key, value.json()));
        return new RequestOptions(
                section.get("api")
                        .map(value -> value.choice(RequestOptions.Api.class))
                        .orElse(RequestOptions.Api.CHAT),
                section.get("path").map(WorkloadReader::path).orElse(null),
                section.get("stream").map(Value::yesOrNo).orElse(true),
                section.get("temperature").map(value -> value.number(0, 100)).orElse(0.0),
                section.get("top_p").map(value -> value.number(0, 1)).orElse(null),
                section.get("top_k").map(value -> value.integer(-1, 1_000_000)).orElse(null),
                section.get("fixed_length").map(Value::yesOrNo).orElse(true),
                headers(section, environment),
                extraBody);
    }

    private static String path(Value value) {
        if (!value.text().matches("/[!-~]*")) {
            throw value.error("must start with / and hold no spaces, such as /v1/completions.");
        }
        return value.text();
    }

    private static SortedMap<String, String> headers(Section section, Map<String, String> environment) {
        SortedMap<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Optional<Value> variable = section.get("api_key_env");
        String key = environment
                .getOrDefault(variable.map(Value::text).orElse(API_KEY_VARIABLE), "")
                .strip();
        if (!key.isEmpty()) {
            headers.put("Authorization", "Bearer " + key);
        } else if (variable.isPresent()) {
            throw variable.get()
                    .error("names an environment variable that is not set. Export the key under that name.");
        }
        fileThenFlag(section, "headers", (name, value) -> {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.text().matches("[ -~\\t]*")) {
                throw value.error("is not a valid header: it needs a name with no spaces and one line of ASCII text.");
            }
            headers.put(name, value.text().strip());
        });
        return headers;
    }

    /** A flag's entries join the file's, and win where both have a key. */
    private static void fileThenFlag(Section section, String key, BiConsumer<String, Value> each) {
        section.inFile(key).ifPresent(map -> map.entries().forEach(each));
        section.flag(key).ifPresent(map -> map.entries().forEach(each));
    }
}
