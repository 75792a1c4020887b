package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.BenchKeys;
import dev.paceproof.spec.read.BenchSpecReader;
import dev.paceproof.spec.read.WorkloadKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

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

    @Option(names = "--dataset-name", paramLabel = "NAME", description = "random (the default), sharegpt or custom.")
    String datasetName = "random";

    @Option(names = "--dataset-path", paramLabel = "FILE", description = "For sharegpt and custom.")
    @Nullable
    String datasetPath;

    @Option(names = "--num-prompts", paramLabel = "N", description = "Default: 1000.")
    int numPrompts = 1000;

    @Option(names = "--random-input-len", paramLabel = "N", description = "Default: 1024.")
    int randomInputLen = 1024;

    @Option(names = "--random-output-len", paramLabel = "N", description = "Default: 128.")
    int randomOutputLen = 128;

    @Option(
            names = "--random-prefix-len",
            paramLabel = "N",
            description = "A shared prefix, on top of the input length.")
    int randomPrefixLen;

    @Option(names = "--random-range-ratio", paramLabel = "X", description = "Lengths vary by up to this share.")
    @Nullable
    String randomRangeRatio;

    @Option(names = "--input-len", paramLabel = "N", description = "Replaces --random-input-len.")
    @Nullable
    Integer inputLen;

    @Option(names = "--output-len", paramLabel = "N", description = "Replaces any dataset's output length.")
    @Nullable
    Integer outputLen;

    @Option(names = "--sharegpt-output-len", paramLabel = "N", description = "Default: about that of the row's answer.")
    @Nullable
    Integer sharegptOutputLen;

    @Option(names = "--custom-output-len", paramLabel = "N", description = "Default: 256. -1 takes each row's own.")
    int customOutputLen = 256;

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
    BenchSpecReader.Read read(Map<String, String> environment) {
        Settings settings = Settings.of(null);
        settings.override(BenchKeys.NAME, "vllm", "vllm bench serve");
        address(settings, environment);
        prompts(settings);
        traffic(settings);
        settings.override(WorkloadKeys.MODEL, "--model", servedModelName != null ? servedModelName : model);
        settings.override(WorkloadKeys.WARMUP, "--num-warmups", numWarmups);
        settings.override(WorkloadKeys.SEED, "--seed", seed);
        settings.override(WorkloadKeys.TIMEOUT, "vllm", "6h");
        settings.override(WorkloadKeys.TEMPERATURE, "--temperature", temperature);
        settings.override(WorkloadKeys.TOP_P, "--top-p", topP);
        settings.override(WorkloadKeys.TOP_K, "--top-k", topK);
        settings.overrideJson(WorkloadKeys.EXTRA_BODY, "--extra-body", extraBody);
        BenchSpecReader.Read read = BenchSpecReader.read(settings, environment, _ -> false);
        return temperature != null ? read : new BenchSpecReader.Read(read.spec().withServerTemperature(), read.seed());
    }

    private void address(Settings settings, Map<String, String> environment) {
        String api = switch (backend) {
            case "openai", "vllm" -> "completions";
            case "openai-chat" -> "chat";
            default -> throw lacking("--backend", backend, "openai, vllm or openai-chat");
        };
        settings.override(WorkloadKeys.API, "--backend", api);
        String bracketed = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        settings.override(
                BenchKeys.URL,
                baseUrl != null ? "--base-url" : "--host with --port",
                requireNonNullElse(baseUrl, bracketed + ":" + port));
        // A bench drops /v1 from its URL, where vLLM joins the two as they are.
        boolean versionInBase =
                baseUrl != null && baseUrl.matches(".*/v1/?") && endpoint != null && !endpoint.startsWith("/v1/");
        settings.override(WorkloadKeys.PATH, "--endpoint", versionInBase ? "/v1" + endpoint : endpoint);
        settings.overrideEntries(WorkloadKeys.HEADERS, "--header", VllmResultFlags.pairs("--header", headers, "="));
        if (!environment.getOrDefault("OPENAI_API_KEY", "").isBlank()) {
            settings.override(WorkloadKeys.API_KEY_ENV, "vllm", "OPENAI_API_KEY");
        }
    }

    private void prompts(Settings settings) {
        boolean random = datasetName.equals("random");
        Integer ownOutputLen = switch (datasetName) {
            case "random" -> Integer.valueOf(randomOutputLen);
            case "sharegpt" -> sharegptOutputLen;
            case "custom" -> customOutputLen == -1 ? null : Integer.valueOf(customOutputLen);
            default -> throw lacking("--dataset-name", datasetName, "random, sharegpt or custom");
        };
        if (random == (datasetPath != null)) {
            throw new InputException(
                    "--dataset-path goes with --dataset-name sharegpt or custom, and they need it. Give both or neither.");
        }
        settings.override(WorkloadKeys.OUTPUT_TOKENS, "--" + datasetName + "-output-len", ownOutputLen);
        settings.override(WorkloadKeys.OUTPUT_TOKENS, "--output-len", outputLen);
        settings.override(WorkloadKeys.FIXED_LENGTH, "--ignore-eos", random || ignoreEos);
        settings.override(WorkloadKeys.DATASET, "--dataset-path", datasetPath);
        if (random) {
            long length = (long) requireNonNullElse(inputLen, randomInputLen) + Math.max(0, randomPrefixLen);
            settings.override(
                    WorkloadKeys.INPUT_TOKENS, inputLen != null ? "--input-len" : "--random-input-len", length);
            settings.override(WorkloadKeys.SHARED_PREFIX_TOKENS, "--random-prefix-len", randomPrefixLen);
            settings.override(WorkloadKeys.LENGTH_SPREAD, "--random-range-ratio", randomRangeRatio);
        }
    }

    private void traffic(Settings settings) {
        settings.override(WorkloadKeys.REQUESTS, "--num-prompts", numPrompts);
        Double shape = burstiness();
        if (Double.isInfinite(rate())) {
            settings.override(WorkloadKeys.CONCURRENCY, "--num-prompts", Math.clamp(numPrompts, 1, MAX_AT_ONCE));
        } else {
            settings.override(WorkloadKeys.RATE, "--request-rate", requestRate);
            settings.override(
                    WorkloadKeys.ARRIVALS,
                    "--burstiness",
                    shape == null ? "constant" : shape == 1 ? "poisson" : "bursty");
            settings.override(WorkloadKeys.BURSTINESS, "--burstiness", shape == null || shape == 1 ? null : burstiness);
        }
        settings.override(WorkloadKeys.CONCURRENCY, "--max-concurrency", maxConcurrency);
    }

    private static InputException lacking(String flag, String value, String offered) {
        return new InputException(
                "Paceproof lacks %s %s. Use %s.".formatted(flag, Format.shortened(value, 60), offered));
    }
}
