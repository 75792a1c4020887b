package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.BenchKeys;
import dev.paceproof.spec.read.BenchSpecReader;
import dev.paceproof.spec.read.DatasetSources;
import dev.paceproof.spec.read.WorkloadKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The flags of {@code vllm bench serve} that say what to send, with that tool's defaults. */
final class VllmLoadFlags {
    private static final int MAX_AT_ONCE = 20_000;
    private static final String UNUSED = "Accepted and not needed.";

    @Option(names = "--backend", description = "openai (the default), vllm or openai-chat.")
    String backend = "openai";

    @Option(names = "--base-url", description = "Replaces --host and --port.")
    @Nullable
    String baseUrl;

    @Option(names = "--host", description = "Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Option(names = "--port", description = "Default: 8000.")
    int port = 8000;

    @Option(names = "--endpoint", description = "Default: the backend's usual path.")
    @Nullable
    String endpoint;

    @Option(names = "--header", arity = "0..*", paramLabel = "KEY=VALUE", description = "Extra headers.")
    List<String> headers = new ArrayList<>();

    @Option(names = "--model", description = "Default: ask the server.")
    @Nullable
    String model;

    @Option(
            names = "--served-model-name",
            paramLabel = "NAME",
            description = "The name that requests carry. Default: --model.")
    @Nullable
    String servedModelName;

    @Mixin
    final VllmDatasetFlags dataset = new VllmDatasetFlags();

    @Option(names = "--insecure", description = "Do not check the server's certificate.")
    boolean insecure;

    @Option(
            names = "--request-id-prefix",
            paramLabel = "TEXT",
            description = "Each request's x-request-id is this and its number.")
    @Nullable
    String requestIdPrefix;

    @Option(
            names = "--ramp-up-strategy",
            paramLabel = "linear|exponential",
            description = "Move the rate from request to request.")
    @Nullable
    String rampStrategy;

    @Option(names = "--ramp-up-start-rps", paramLabel = "X", description = "The ramp's first rate.")
    @Nullable
    String rampStart;

    @Option(names = "--ramp-up-end-rps", paramLabel = "X", description = "The ramp's last rate.")
    @Nullable
    String rampEnd;

    @Option(names = "--request-rate", paramLabel = "X", description = "Default: inf, which sends all at once.")
    String requestRate = "inf";

    @Option(names = "--burstiness", paramLabel = "X", description = "Default: 1, which is Poisson. inf is constant.")
    String burstiness = "1";

    @Option(names = "--max-concurrency", paramLabel = "N", description = "Default: no limit.")
    @Nullable
    Integer maxConcurrency;

    @Option(names = "--num-warmups", paramLabel = "N", description = "Default: 0.")
    int numWarmups;

    @Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
    long seed;

    @Option(names = "--ignore-eos", description = "Fix the output length. Random datasets imply it.")
    boolean ignoreEos;

    @Option(names = "--temperature", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    String temperature;

    @Option(names = "--top-p", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    String topP;

    @Option(names = "--top-k", paramLabel = "N", description = "Default: the server's.")
    @Nullable
    String topK;

    @Option(names = "--min-p", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    Double minP;

    @Option(names = "--frequency-penalty", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    Double frequencyPenalty;

    @Option(names = "--presence-penalty", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    Double presencePenalty;

    @Option(names = "--repetition-penalty", paramLabel = "X", description = "Default: the server's.")
    @Nullable
    Double repetitionPenalty;

    @Option(names = "--logprobs", paramLabel = "N", description = "Ask for this many log-probabilities a token.")
    @Nullable
    Integer logprobs;

    @Option(names = "--chat-template-kwargs", paramLabel = "JSON", description = "Arguments for the chat template.")
    @Nullable
    String templateArguments;

    @Option(names = "--extra-body", paramLabel = "JSON", description = "Extra fields for each request.")
    @Nullable
    String extraBody;

    @Option(
            names = "--ready-check-timeout-sec",
            paramLabel = "N",
            description = "Wait this long for the server. Default: 0.")
    int readyCheckTimeoutS;

    @Option(names = "--tokenizer", description = "Only recorded: the server counts the tokens.")
    @Nullable
    String tokenizer;

    @Option(names = "--tokenizer-mode", paramLabel = "MODE", description = UNUSED)
    @Nullable
    String tokenizerMode;

    @Option(
            names = {"--trust-remote-code", "--skip-tokenizer-init", "--disable-tqdm"},
            description = UNUSED)
    boolean unneeded;

    double rate() {
        return numberOrInfinity("--request-rate", requestRate, 0.0001, 1e7);
    }

    /** JSON has no infinity, so a constant rate is recorded with none. */
    @Nullable
    Double burstiness() {
        double shape = numberOrInfinity("--burstiness", burstiness, 0.001, 1000);
        return Double.isInfinite(shape) ? null : shape;
    }

    private static double numberOrInfinity(String flag, String text, double min, double max) {
        return text.strip().matches("(?i)\\+?inf(inity)?")
                ? Double.POSITIVE_INFINITY
                : Value.ofFlag(flag, text).number(min, max);
    }

    Duration startTimeout() {
        return Duration.ofSeconds(readyCheckTimeoutS);
    }

    /** Lays these flags over a bench's settings, so that they pass the same checks and errors name them. */
    BenchSpecReader.Read read(Map<String, String> environment, DatasetSources datasets) {
        Settings settings = Settings.of(null);
        settings.override(BenchKeys.NAME, "vllm", "vllm bench serve");
        address(settings, environment);
        dataset.applyTo(settings, ignoreEos);
        boolean allAtOnce = traffic(settings);
        settings.override(BenchKeys.INSECURE, "--insecure", insecure);
        settings.override(WorkloadKeys.MODEL, "--model", servedModelName != null ? servedModelName : model);
        settings.override(WorkloadKeys.WARMUP, "--num-warmups", numWarmups);
        settings.override(WorkloadKeys.SEED, "--seed", seed);
        settings.override(WorkloadKeys.TIMEOUT, "vllm", "6h");
        settings.override(WorkloadKeys.TEMPERATURE, "--temperature", temperature);
        settings.override(WorkloadKeys.TOP_P, "--top-p", topP);
        settings.override(WorkloadKeys.TOP_K, "--top-k", topK);
        settings.overrideJson(WorkloadKeys.EXTRA_BODY, "--extra-body", body().toString());
        BenchSpecReader.Read read = BenchSpecReader.read(settings, environment, datasets);
        if (allAtOnce) {
            // Only now is it known how many rows a file has.
            settings.override(WorkloadKeys.CONCURRENCY, "--num-prompts", Math.min(requests(read), MAX_AT_ONCE));
            read = BenchSpecReader.read(settings, environment, datasets);
        }
        return temperature != null ? read : new BenchSpecReader.Read(read.spec().withServerTemperature(), read.seed());
    }

    static int requests(BenchSpecReader.Read read) {
        return requireNonNullElse(read.spec().workload().traffic().requests(), 1);
    }

    private boolean chat() {
        return backend.equals("openai-chat") || dataset.needsTemplate();
    }

    /** Where this differs from what vLLM would send. */
    List<String> differences() {
        if (backend.equals("openai-chat") || dataset.skipTemplate) {
            return List.of();
        }
        return dataset.needsTemplate()
                ? List.of(
                        "vLLM applies the chat template to this dataset itself. Paceproof asks the chat API, so that the server does; --skip-chat-template keeps the completions API.")
                : dataset.name.equals("custom")
                        ? List.of(
                                "vLLM applies the chat template to a custom dataset, and Paceproof sends its prompts as they are. Add --backend openai-chat for the template, or --skip-chat-template.")
                        : List.of();
    }

    /** As in vLLM, {@code --extra-body} has the last word. */
    private ObjectNode body() {
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("min_p", minP)
                .put("frequency_penalty", frequencyPenalty)
                .put("presence_penalty", presencePenalty)
                .put("repetition_penalty", repetitionPenalty)
                .removeNulls();
        if (logprobs != null) {
            Wishes.askForLogprobs(body, chat() ? RequestOptions.Api.CHAT : RequestOptions.Api.COMPLETIONS, logprobs);
        }
        if (templateArguments != null) {
            body.set("chat_template_kwargs", object("--chat-template-kwargs", templateArguments));
        }
        return extraBody == null ? body : body.setAll(object("--extra-body", extraBody));
    }

    private static ObjectNode object(String flag, String json) {
        return Json.parsed(json)
                .filter(JsonNode::isObject)
                .map(JsonNode::asObject)
                .orElseThrow(() -> new InputException(flag + " must be a JSON object, such as '{\"key\": false}'."));
    }

    private void address(Settings settings, Map<String, String> environment) {
        if (!backend.matches("openai|vllm|openai-chat")) {
            throw lacking("--backend", backend, "openai, vllm or openai-chat");
        }
        settings.override(WorkloadKeys.API, "--backend", chat() ? "chat" : "completions");
        String endpoint = this.endpoint != null && dataset.needsTemplate()
                ? this.endpoint.replaceFirst("(?<!/chat)/completions$", "/chat/completions")
                : this.endpoint;
        String bracketed = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        settings.override(
                BenchKeys.URL,
                baseUrl != null ? "--base-url" : "--host with --port",
                requireNonNullElse(baseUrl, bracketed + ":" + port));
        // A bench drops /v1 from its URL, where vLLM joins the two as they are.
        boolean versionInBase =
                baseUrl != null && baseUrl.matches(".*/v1/?") && endpoint != null && !endpoint.startsWith("/v1/");
        settings.override(WorkloadKeys.PATH, "--endpoint", versionInBase ? "/v1" + endpoint : endpoint);
        Map<String, String> all = VllmResultFlags.pairs("--header", headers, "=");
        if (requestIdPrefix != null) {
            all.put("x-request-id", requestIdPrefix + "{index}");
        }
        settings.overrideEntries(WorkloadKeys.HEADERS, "--header", all);
        if (!environment.getOrDefault("OPENAI_API_KEY", "").isBlank()) {
            settings.override(WorkloadKeys.API_KEY_ENV, "vllm", "OPENAI_API_KEY");
        }
    }

    /** Whether every request is to leave at once, with no limit. */
    private boolean traffic(Settings settings) {
        if (Stream.of(rampStrategy, rampStart, rampEnd)
                                .map(Objects::isNull)
                                .distinct()
                                .count()
                        > 1
                || (rampStrategy != null && Double.isFinite(rate()))) {
            throw new InputException(
                    "A ramp needs --ramp-up-strategy, --ramp-up-start-rps and --ramp-up-end-rps together, and no --request-rate.");
        }
        Double shape = burstiness();
        boolean scheduled = rampStrategy != null || Double.isFinite(rate());
        if (scheduled) {
            settings.override(
                    WorkloadKeys.RATE,
                    rampStart != null ? "--ramp-up-start-rps" : "--request-rate",
                    requireNonNullElse(rampStart, requestRate));
            settings.override(WorkloadKeys.RAMP_TO_RATE, "--ramp-up-end-rps", rampEnd);
            settings.override(WorkloadKeys.RAMP_SHAPE, "--ramp-up-strategy", rampStrategy);
            settings.override(
                    WorkloadKeys.ARRIVALS,
                    "--burstiness",
                    shape == null ? "constant" : shape == 1 ? "poisson" : "bursty");
            settings.override(WorkloadKeys.BURSTINESS, "--burstiness", shape == null || shape == 1 ? null : burstiness);
        }
        boolean allAtOnce = !scheduled && !dataset.replays() && maxConcurrency == null;
        settings.override(
                WorkloadKeys.CONCURRENCY, "--max-concurrency", allAtOnce ? Integer.valueOf(1) : maxConcurrency);
        return allAtOnce;
    }

    static InputException lacking(String flag, String value, String offered) {
        return new InputException(
                "Paceproof lacks %s %s. Use %s.".formatted(flag, Format.shortened(value, 60), offered));
    }
}
