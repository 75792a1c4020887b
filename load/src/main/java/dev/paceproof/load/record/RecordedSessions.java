package dev.paceproof.load.record;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.text.Sha256;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Puts recorded requests into sessions. A request continues a session when its messages begin with those of that session's last
 * request, as an agent's do. Any thread may use it.
 */
final class RecordedSessions {
    private static final int MOST_REMEMBERED = 100_000;

    /** @param delayMs how long after the answer before it a request came; null for a session's first */
    record Place(String session, @Nullable Long delayMs) {}

    private record Open(String session, long endedMs) {}

    /** By the hash of the messages of a session's last request. */
    private final SequencedMap<String, Open> open = new LinkedHashMap<>();

    private long sessions;

    /** A history can be continued once, so a second branch from it is a session of its own. */
    synchronized Place place(JsonNode messages, long sentMs, long endedMs) {
        List<String> hashes = new ArrayList<>(List.of(""));
        // A client may rewrite other members, such as where the cache's marks stand.
        messages.forEach(message -> hashes.add(Sha256.of(hashes.getLast()
                + message.path("role")
                + message.path("content").findValuesAsString("text")
                + message.path("content").asString("")
                + message.path("tool_call_id"))));
        Open earlier = hashes.subList(0, hashes.size() - 1).reversed().stream()
                .filter(hash -> open.containsKey(hash) && requireNonNull(open.get(hash)).endedMs <= sentMs)
                .findFirst()
                .map(open::remove)
                .orElse(null);
        Place place = earlier == null
                ? new Place("session-" + ++sessions, null)
                : new Place(earlier.session, sentMs - earlier.endedMs);
        if (hashes.size() > 1) {
            open.put(hashes.getLast(), new Open(place.session, endedMs));
        }
        if (open.size() > MOST_REMEMBERED) {
            open.pollFirstEntry();
        }
        return place;
    }
}
