package dev.paceproof.load.stream;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Where servers and gateways put an answer's token counts. */
final class Counts {
    /** The members of an event that hold counts, besides {@code usage}. The scanner leaves such an event to the tree. */
    static final List<String> OTHER_HOLDERS = List.of(
            "timings",
            "response",
            "x_groq",
            "usageMetadata",
            "amazon-bedrock-invocationMetrics",
            "eval_count",
            "prompt_eval_count");

    private static final List<JsonPointer> USAGES = pointers(
            "/usage",
            "/choices/0/usage",
            "/response/usage",
            "/x_groq/usage",
            "/usageMetadata",
            "/amazon-bedrock-invocationMetrics");
    private static final List<JsonPointer> PROMPT =
            pointers("/prompt_tokens", "/input_tokens", "/promptTokenCount", "/inputTokenCount");
    private static final List<JsonPointer> COMPLETION =
            pointers("/completion_tokens", "/output_tokens", "/candidatesTokenCount", "/outputTokenCount");
    private static final List<JsonPointer> TOTAL = pointers("/total_tokens", "/totalTokenCount");
    private static final List<JsonPointer> REASONING = pointers(
            "/completion_tokens_details/reasoning_tokens",
            "/output_tokens_details/reasoning_tokens",
            "/reasoning_tokens",
            "/thoughtsTokenCount");
    private static final List<JsonPointer> CACHED = pointers(
            "/prompt_tokens_details/cached_tokens",
            "/input_tokens_details/cached_tokens",
            "/prompt_cache_hit_tokens",
            "/cached_tokens",
            "/num_cached_tokens",
            "/cache_read_input_tokens",
            "/cachedContentTokenCount");

    private Counts() {}

    static void read(JsonNode root, Event event) {
        JsonNode usage = USAGES.stream()
                .map(root::at)
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(MissingNode.getInstance());
        JsonNode timings = root.path("timings");
        int cached = count(timings.path("cache_n"));
        int computed = count(timings.path("prompt_n"));
        event.promptTokens = first(
                usage,
                PROMPT,
                computed == Event.ABSENT ? count(root.path("prompt_eval_count")) : computed + Math.max(0, cached));
        event.completionTokens =
                first(usage, COMPLETION, Math.max(count(timings.path("predicted_n")), count(root.path("eval_count"))));
        event.cachedTokens = first(usage, CACHED, cached);
        event.reasoningTokens = first(usage, REASONING, Event.ABSENT);
        event.totalTokens = first(usage, TOTAL, Event.ABSENT);
    }

    private static int first(JsonNode usage, List<JsonPointer> places, int otherwise) {
        return places.stream()
                .mapToInt(place -> count(usage.at(place)))
                .filter(count -> count != Event.ABSENT)
                .findFirst()
                .orElse(otherwise);
    }

    static int count(JsonNode number) {
        return number.isNumber() && number.canConvertToInt() ? Math.max(Event.ABSENT, number.intValue()) : Event.ABSENT;
    }

    private static List<JsonPointer> pointers(String... paths) {
        return Stream.of(paths).map(JsonPointer::compile).toList();
    }
}
