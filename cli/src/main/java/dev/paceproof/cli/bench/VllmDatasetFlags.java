package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code vllm bench serve} that choose the prompts, with that tool's defaults. */
final class VllmDatasetFlags {
    private static final String NAMES =
            "random, prefix_repetition, sharegpt, burstgpt, timed_trace, custom, custom_image, spec_bench, speed_bench or hf";
    private static final String OWN_LENGTH = "Default: the dataset's own in vLLM.";

    @Option(names = "--dataset-name", paramLabel = "NAME", description = NAMES + ". Default: random.")
    String name = "random";

    @Option(
            names = "--dataset-path",
            paramLabel = "PATH",
            description = "A file, or for hf a name on the hub or a folder.")
    @Nullable
    String path;

    @Option(
            names = "--num-prompts",
            paramLabel = "N",
            description = "Default: 1000. -1 sends each of a file's rows once.")
    int numPrompts = 1000;

    @Option(names = "--no-oversample", description = "Send no row twice.")
    boolean noOversample;

    @Option(names = "--disable-shuffle", description = "Keep the file's order.")
    boolean inOrder;

    @Option(names = "--skip-chat-template", description = "Send each prompt as it is, to the backend's API.")
    boolean skipTemplate;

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

    @Option(names = "--prefix-repetition-prefix-len", paramLabel = "N", description = "Default: 256.")
    int prefixLen = 256;

    @Option(names = "--prefix-repetition-suffix-len", paramLabel = "N", description = "Default: 256.")
    int suffixLen = 256;

    @Option(names = "--prefix-repetition-num-prefixes", paramLabel = "N", description = "Default: 10.")
    int prefixes = 10;

    @Option(names = "--prefix-repetition-output-len", paramLabel = "N", description = "Default: 128.")
    int prefixOutputLen = 128;

    @Option(names = "--sharegpt-output-len", paramLabel = "N", description = "Default: about that of the row's answer.")
    @Nullable
    Integer sharegptOutputLen;

    @Option(names = "--custom-output-len", paramLabel = "N", description = "Default: 256. -1 takes each row's own.")
    int customOutputLen = 256;

    @Option(names = "--custom-ensure-client-side-data", description = "Send image files as data.")
    boolean embedImages;

    @Option(names = "--spec-bench-output-len", paramLabel = "N", description = "Default: 256.")
    int specBenchOutputLen = 256;

    @Option(names = "--speed-bench-output-len", paramLabel = "N", description = "Default: 4096.")
    int speedBenchOutputLen = 4096;

    @Option(
            names = {"--spec-bench-category", "--speed-bench-category"},
            paramLabel = "NAME",
            description = "Default: all.")
    @Nullable
    String category;

    @Option(names = "--speed-bench-dataset-subset", paramLabel = "NAME", description = "Default: qualitative.")
    String speedBenchSubset = "qualitative";

    @Option(names = "--timed-trace-chunk-hash-size", paramLabel = "N", description = "Default: from the data.")
    @Nullable
    Integer blockTokens;

    @Option(
            names = "--timed-trace-sec-multiplier",
            paramLabel = "X",
            description = "Makes seconds of the timestamps. Default: 1.")
    double secondsMultiplier = 1;

    @Option(names = "--self-timed", description = "Replay a timed trace at its own times, as is the default.")
    boolean selfTimed;

    @Option(names = "--hf-name", paramLabel = "NAME", description = "The hub's name for the dataset in a folder.")
    @Nullable
    String hubName;

    @Option(names = "--hf-subset", paramLabel = "NAME", description = "The dataset's subset.")
    @Nullable
    String subset;

    @Option(names = "--hf-split", paramLabel = "NAME", description = OWN_LENGTH)
    @Nullable
    String split;

    @Option(names = "--hf-output-len", paramLabel = "N", description = OWN_LENGTH)
    @Nullable
    Integer hubOutputLen;

    @Option(names = "--blazedit-min-distance", paramLabel = "X", description = "Default: 0.")
    BigDecimal leastDistance = BigDecimal.ZERO;

    @Option(names = "--blazedit-max-distance", paramLabel = "X", description = "Default: 1.")
    BigDecimal mostDistance = BigDecimal.ONE;

    @Option(
            names = {"--no-stream", "--enable-multimodal-chat"},
            description = "Accepted and not needed.")
    boolean unneeded;

    boolean replays() {
        return name.equals("timed_trace");
    }

    /** Whether vLLM would apply the chat template itself. Paceproof has no tokenizer, so it asks the chat API, which applies the same. */
    boolean needsTemplate() {
        return !skipTemplate
                && (name.matches("spec_bench|speed_bench")
                        || (name.equals("hf") && hubDataset().templated()));
    }

    private VllmHubDataset hubDataset() {
        return VllmHubDataset.named(requireNonNullElse(hubName, requireNonNullElse(path, "")));
    }

    void applyTo(Settings settings, boolean ignoreEos) {
        boolean synthetic = name.matches("random|prefix_repetition");
        Integer ownOutputLen = switch (name) {
            case "random" -> Integer.valueOf(randomOutputLen);
            case "prefix_repetition" -> Integer.valueOf(prefixOutputLen);
            case "sharegpt" -> sharegptOutputLen;
            case "custom", "custom_image" -> customOutputLen == -1 ? null : Integer.valueOf(customOutputLen);
            case "spec_bench" -> Integer.valueOf(specBenchOutputLen);
            case "speed_bench" -> Integer.valueOf(speedBenchOutputLen);
            case "hf" -> hubOutputLen != null ? hubOutputLen : hubDataset().outputTokens();
            case "burstgpt", "timed_trace" -> null;
            default -> throw VllmLoadFlags.lacking("--dataset-name", name, NAMES);
        };
        if (synthetic == (path != null)) {
            throw new InputException(
                    "--dataset-path goes with a --dataset-name that is read from a file, and that needs it. Give both or neither.");
        }
        settings.override(WorkloadKeys.OUTPUT_TOKENS, "--" + name.replace('_', '-') + "-output-len", ownOutputLen);
        settings.override(WorkloadKeys.OUTPUT_TOKENS, "--output-len", outputLen);
        settings.override(WorkloadKeys.FIXED_LENGTH, "--ignore-eos", name.equals("random") || replays() || ignoreEos);
        if (synthetic) {
            stories(settings);
        } else {
            file(settings, requireNonNull(path));
        }
    }

    private void stories(Settings settings) {
        settings.override(WorkloadKeys.REQUESTS, "--num-prompts", numPrompts);
        if (name.equals("random")) {
            long length = (long) requireNonNullElse(inputLen, randomInputLen) + Math.max(0, randomPrefixLen);
            settings.override(
                    WorkloadKeys.INPUT_TOKENS, inputLen != null ? "--input-len" : "--random-input-len", length);
            settings.override(WorkloadKeys.SHARED_PREFIX_TOKENS, "--random-prefix-len", randomPrefixLen);
            settings.override(WorkloadKeys.LENGTH_SPREAD, "--random-range-ratio", randomRangeRatio);
        } else {
            settings.override(
                    WorkloadKeys.INPUT_TOKENS, "--prefix-repetition-suffix-len", (long) prefixLen + suffixLen);
            settings.override(WorkloadKeys.SHARED_PREFIX_TOKENS, "--prefix-repetition-prefix-len", prefixLen);
            settings.override(WorkloadKeys.PREFIX_GROUPS, "--prefix-repetition-num-prefixes", prefixes);
        }
    }

    private void file(Settings settings, String file) {
        boolean once = numPrompts == -1 || noOversample;
        settings.override(
                once ? WorkloadKeys.ROWS : WorkloadKeys.REQUESTS,
                "--num-prompts",
                once && (numPrompts == -1 || numPrompts > WorkloadKeys.MAX_ROWS) ? WorkloadKeys.MAX_ROWS : numPrompts);
        settings.override(WorkloadKeys.TURNS, "vllm", 1);
        settings.override(WorkloadKeys.EMBED_IMAGES, "--custom-ensure-client-side-data", embedImages);
        settings.override(WorkloadKeys.SHUFFLE, "--disable-shuffle", replays() ? null : Boolean.valueOf(!inOrder));
        boolean onHub = name.equals("hf") && !Files.exists(Path.of(file));
        settings.override(
                onHub ? WorkloadKeys.HUB_DATASET : WorkloadKeys.DATASET,
                "--dataset-path",
                name.equals("speed_bench") && Files.isDirectory(Path.of(file))
                        ? Path.of(file, speedBenchSubset + ".jsonl")
                        : file);
        Map<String, String> where = new HashMap<>();
        Optional.ofNullable(category).ifPresent(value -> where.put("category", value));
        switch (name) {
            case "burstgpt" -> where.putAll(Map.of("Model", "GPT-4", "Response tokens", "1.."));
            case "timed_trace" -> {
                settings.override(WorkloadKeys.ARRIVALS, "--dataset-name", "trace");
                settings.override(WorkloadKeys.TIME_UNIT, "--dataset-name", "s");
                settings.override(
                        WorkloadKeys.TRACE_SPEED, "The inverse of --timed-trace-sec-multiplier", 1 / secondsMultiplier);
                settings.override(WorkloadKeys.BLOCK_TOKENS, "--timed-trace-chunk-hash-size", blockTokens);
            }
            case "hf" -> {
                VllmHubDataset known = hubDataset();
                settings.overrideEntries(WorkloadKeys.COLUMNS, "--dataset-path", known.columns());
                settings.override(
                        WorkloadKeys.DATASET_SUBSET, "--hf-subset", subset != null || !onHub ? subset : known.subset());
                settings.override(
                        WorkloadKeys.DATASET_SPLIT, "--hf-split", split != null || !onHub ? split : known.split());
                if (known.columns().containsValue("change_request")) {
                    where.put("norm_distance", leastDistance.toPlainString() + ".." + mostDistance.toPlainString());
                }
            }
            default -> {}
        }
        settings.overrideEntries(WorkloadKeys.WHERE, "--dataset-name", where);
    }
}
