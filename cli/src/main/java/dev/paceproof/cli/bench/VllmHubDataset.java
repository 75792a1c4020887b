package dev.paceproof.cli.bench;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code vllm bench serve} takes for granted of a dataset on the hub.
 *
 * @param outputTokens null for about the length of each row's own answer
 * @param templated whether it applies the chat template to the prompts
 */
record VllmHubDataset(
        @Nullable String subset,
        @Nullable String split,
        @Nullable Integer outputTokens,
        boolean templated,
        Map<String, String> columns) {
    static VllmHubDataset named(String name) {
        return switch (name) {
            case "lmarena-ai/VisionArena-Chat", "lmarena-ai/vision-arena-bench-v0.1" ->
                new VllmHubDataset(null, "train", 128, false, Map.of());
            case "likaixin/InstructCoder" -> new VllmHubDataset(null, "train", 200, true, Map.of());
            case "philschmid/mt-bench" -> new VllmHubDataset(null, "train", 256, true, Map.of());
            case "openai/openai_humaneval" -> new VllmHubDataset(null, "test", 256, true, Map.of());
            case "openai/gsm8k" -> new VllmHubDataset("main", "test", 256, true, Map.of());
            case "vdaita/edit_5k_char", "vdaita/edit_10k_char" ->
                new VllmHubDataset(null, "train", 4000, true, Map.of("prompt", "change_request", "context", "code"));
            case "AI-MO/aimo-validation-aime", "AI-MO/NuminaMath-1.5", "AI-MO/NuminaMath-CoT" ->
                new VllmHubDataset(null, "train", null, false, Map.of("prompt", "problem", "answer", "solution"));
            case "Aeala/ShareGPT_Vicuna_unfiltered", "lmms-lab/LLaVA-OneVision-Data" ->
                new VllmHubDataset(null, "train", null, false, Map.of());
            default -> new VllmHubDataset(null, null, 256, true, Map.of());
        };
    }
}
