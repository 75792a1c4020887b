package dev.paceproof.evidence.spec;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What every request carries besides its prompt.
 *
 * @param path replaces the API's usual path
 * @param temperature null leaves it to the server
 * @param fixedLength asks the engine to go on to the full output length, where it can
 * @param headers an API key is the {@code Authorization} header
 * @param extraBody fields that replace or join Paceproof's own
 */
public record RequestOptions(
        Api api,
        @Nullable String path,
        boolean stream,
        @Nullable Double temperature,
        @Nullable Double topP,
        @Nullable Integer topK,
        boolean fixedLength,
        SortedMap<String, String> headers,
        SortedMap<String, JsonNode> extraBody) {

    /** Whether answers are drawn at random, and not decoded greedily. */
    public boolean samples() {
        JsonNode own = extraBody.get("temperature");
        return own != null ? own.asDouble(1) > 0 : temperature == null || temperature > 0;
    }

    /** For a check's requests: at this temperature, with no fixed length, and with these fields over the workload's own. */
    public RequestOptions forCheck(boolean streamed, double checkTemperature, Map<String, JsonNode> fields) {
        SortedMap<String, JsonNode> body = new TreeMap<>(extraBody);
        body.keySet()
                .removeAll(Set.of(
                        "temperature", "top_k", "top_p", "seed", "ignore_eos", "min_tokens", "max_tokens", "stream"));
        body.putAll(fields);
        return new RequestOptions(api, path, streamed, checkTemperature, null, null, false, headers, body);
    }

    /** The same in all but the temperature. */
    public RequestOptions greedy() {
        SortedMap<String, JsonNode> body = new TreeMap<>(extraBody);
        body.remove("temperature");
        return new RequestOptions(api, path, stream, 0.0, topP, topK, fixedLength, headers, body);
    }

    public enum Api {
        CHAT,
        COMPLETIONS
    }
}
