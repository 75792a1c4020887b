package dev.paceproof.cli.options;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The workload's flags. They stay text here, and the spec reader checks them as it does a file's keys. */
public final class WorkloadFlags {
    private static final String ADVANCED = "See docs/workloads.md.";

    @Option(names = "--model", paramLabel = "NAME", description = "The model to ask for. Default: ask the server.")
    @Nullable
    String model;

    @Option(names = "--api", paramLabel = "chat|completions", description = "Default: chat.")
    @Nullable
    String api;

    @Option(
            names = "--input-tokens",
            paramLabel = "N[,N...]",
            description = "Prompt lengths, one tier each. Default: 128.")
    @Nullable
    String inputTokens;

    @Option(
            names = "--tier-weights",
            paramLabel = "W[,W...]",
            description = "Each tier's share of the requests. Default: equal.")
    @Nullable
    String tierWeights;

    @Option(names = "--output-tokens", paramLabel = "N", description = "Answer length. Default: 64.")
    @Nullable
    String outputTokens;

    @Option(names = "--length-spread", paramLabel = "PERCENT", description = "Vary each length by up to this much.")
    @Nullable
    String lengthSpread;

    @Option(
            names = "--shared-prefix-tokens",
            paramLabel = "N",
            description = "How much of each prompt is a shared prefix.")
    @Nullable
    String sharedPrefixTokens;

    @Option(names = "--prefix-groups", paramLabel = "N", description = "How many different prefixes. Default: 1.")
    @Nullable
    String prefixGroups;

    @Option(names = "--turns", paramLabel = "N", description = "User turns in each conversation. Default: 1.")
    @Nullable
    String turns;

    @Option(names = "--dataset", paramLabel = "FILE", description = "Take prompts from a file. " + ADVANCED)
    @Nullable
    String dataset;

    @Option(
            names = "--dataset-format",
            paramLabel = "FORMAT",
            description = "jsonl, messages, sharegpt, csv, text or mooncake. Default: detect.")
    @Nullable
    String datasetFormat;

    @Option(
            names = "--requests",
            paramLabel = "N",
            description = "Timed requests, over all tiers. Default: 16, or two a slot.")
    @Nullable
    String requests;

    @Option(names = "--duration", paramLabel = "TIME", description = "Send requests for this long.")
    @Nullable
    String duration;

    @Option(
            names = "--concurrency",
            paramLabel = "N",
            description = "Most requests in flight. Default: 1, or no limit under a rate.")
    @Nullable
    String concurrency;

    @Option(names = "--rate", paramLabel = "PER_SECOND", description = "Requests arrive at this rate.")
    @Nullable
    String rate;

    @Option(
            names = "--arrivals",
            paramLabel = "KIND",
            description = "poisson (the default), constant, bursty or trace.")
    @Nullable
    String arrivals;

    @Option(
            names = "--burstiness",
            paramLabel = "X",
            description = "For bursty arrivals: 1 is Poisson, less is burstier. Default: 0.25.")
    @Nullable
    String burstiness;

    @Option(names = "--ramp-to-rate", paramLabel = "PER_SECOND", description = "Move the rate evenly to this.")
    @Nullable
    String rampToRate;

    @Option(names = "--ramp-to-concurrency", paramLabel = "N", description = "Raise the concurrency evenly to this.")
    @Nullable
    String rampToConcurrency;

    @Option(names = "--trace-speed", paramLabel = "X", description = "Replay a trace this many times as fast.")
    @Nullable
    String traceSpeed;

    @Option(
            names = "--warmup",
            paramLabel = "N",
            description = "Untimed requests first. Default: enough for every tier and slot.")
    @Nullable
    String warmup;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Fixes prompts, arrivals and order. Default: drawn and recorded.")
    @Nullable
    String seed;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "A request's whole deadline. Default: 600.")
    @Nullable
    String timeout;

    @Option(names = "--no-stream", description = "Ask for whole answers, not streams.")
    boolean noStream;

    @Option(names = "--no-fixed-length", description = "Let answers end where the model ends them.")
    boolean noFixedLength;

    @Option(names = "--temperature", paramLabel = "X", description = "Default: 0.")
    @Nullable
    String temperature;

    @Option(names = "--top-p", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    String topP;

    @Option(names = "--top-k", paramLabel = "N", description = "Default: the server's.")
    @Nullable
    String topK;

    @Option(names = "--path", paramLabel = "PATH", description = "Send requests here, not to the API's usual path.")
    @Nullable
    String path;

    @Option(
            names = "--api-key",
            paramLabel = "KEY",
            description = "Default: the variable " + WorkloadReader.API_KEY_VARIABLE + ".")
    @Nullable
    String apiKey;

    @Option(names = "--header", paramLabel = "'NAME: VALUE'", description = "An extra header. May be repeated.")
    List<String> headers = new ArrayList<>();

    @Option(names = "--extra-body", paramLabel = "JSON", description = "Extra fields for each request.")
    @Nullable
    String extraBody;

    /** Lays the flags over the {@code workload} section. */
    public void applyTo(Settings settings) {
        BiConsumer<String, @Nullable String> set =
                (key, text) -> settings.override("workload." + key, "--" + key.replace('_', '-'), text);
        set.accept("model", model);
        set.accept("api", api);
        set.accept("input_tokens", inputTokens);
        set.accept("tier_weights", tierWeights);
        set.accept("output_tokens", outputTokens);
        set.accept("length_spread", lengthSpread);
        set.accept("shared_prefix_tokens", sharedPrefixTokens);
        set.accept("prefix_groups", prefixGroups);
        set.accept("turns", turns);
        set.accept("dataset", dataset);
        set.accept("dataset_format", datasetFormat);
        set.accept("requests", requests);
        set.accept("duration", duration);
        set.accept("concurrency", concurrency);
        set.accept("rate", rate);
        set.accept("arrivals", arrivals);
        set.accept("burstiness", burstiness);
        set.accept("ramp_to_rate", rampToRate);
        set.accept("ramp_to_concurrency", rampToConcurrency);
        set.accept("trace_speed", traceSpeed);
        set.accept("warmup", warmup);
        set.accept("seed", seed);
        set.accept("timeout", timeout);
        set.accept("temperature", temperature);
        set.accept("top_p", topP);
        set.accept("top_k", topK);
        set.accept("path", path);
        set.accept("stream", noStream ? "false" : null);
        set.accept("fixed_length", noFixedLength ? "false" : null);
        settings.overrideJson("workload.extra_body", "--extra-body", extraBody);
        settings.overrideEntries("workload.headers", "--header", headerEntries());
    }

    private Map<String, String> headerEntries() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String header : headers) {
            String[] nameAndValue = header.split("[:=]", 2);
            if (nameAndValue.length < 2) {
                throw new InputException("--header must be written as 'Name: value'.");
            }
            entries.put(nameAndValue[0].strip(), nameAndValue[1].strip());
        }
        if (apiKey != null) {
            entries.put("Authorization", "Bearer " + apiKey.strip());
        }
        return entries;
    }
}
