package dev.paceproof.core.spec;

import java.util.SortedMap;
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

    public enum Api {
        CHAT,
        COMPLETIONS
    }
}
