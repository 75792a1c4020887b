package dev.paceproof.evidence.text;

import dev.paceproof.evidence.json.Json;
import java.util.Arrays;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Shortens one of two texts so that what differs between them stays in sight. */
public final class DifferingPart {
    private static final int CONTEXT_CHARS = 20;

    private DifferingPart() {}

    /** Two texts that differ never come out the same. */
    public static String of(String own, String other, int limit) {
        if (own.length() <= limit && other.length() <= limit) {
            return own;
        }
        String mine = withoutSharedKeys(own, other);
        String theirs = withoutSharedKeys(other, own);
        if (mine.equals(theirs)) {
            return cut(own, other, limit);
        }
        return cut(mine, theirs, limit);
    }

    private static String cut(String own, String other, int limit) {
        int[] mine = own.codePoints().toArray();
        int[] theirs = other.codePoints().toArray();
        int start = Math.max(0, Arrays.mismatch(mine, theirs) - CONTEXT_CHARS);
        start = start < CONTEXT_CHARS ? 0 : start;
        int end = Math.min(mine.length, start + Math.max(limit, 2 * CONTEXT_CHARS + 1));
        return (start > 0 ? "…" : "") + new String(mine, start, end - start) + (end < mine.length ? "…" : "");
    }

    /** Where both hold a JSON object, this one without the members that the other has too. */
    private static String withoutSharedKeys(String own, String other) {
        return object(own)
                .flatMap(mine -> object(other).map(theirs -> {
                    int members = mine.size();
                    mine.properties().removeIf(member -> member.getValue().equals(theirs.get(member.getKey())));
                    return own.substring(0, own.indexOf('{'))
                            + (mine.size() < members
                                    ? "{…" + (mine.isEmpty() ? "" : ",")
                                            + mine.toString().substring(1)
                                    : mine.toString())
                            + own.substring(own.lastIndexOf('}') + 1);
                }))
                .orElse(own);
    }

    private static Optional<JsonNode> object(String text) {
        int open = text.indexOf('{');
        int close = text.lastIndexOf('}');
        return open < 0 || close < open
                ? Optional.empty()
                : Json.parsed(text.substring(open, close + 1)).filter(JsonNode::isObject);
    }
}
