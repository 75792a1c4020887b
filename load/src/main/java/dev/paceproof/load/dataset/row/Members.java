package dev.paceproof.load.dataset.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.load.dataset.table.BadRow;
import dev.paceproof.load.dataset.table.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A row's keys and values, with those of the request body inside it. It knows which of them nobody has taken. */
final class Members {
    /** The keys under which a log or a batch file keeps a request's fields. */
    private static final Set<String> BODIES = Set.of("body", "payload", "request", "requestbody", "extra", "extrabody");

    /** What a batch file says of a line, and not of its request. */
    private static final Set<String> ENVELOPE = Set.of("customid", "method", "url");

    /** @param inBody whether it is known to be a field of a request */
    record Member(String key, String plainKey, JsonNode value, boolean inBody) {
        /** A table's cell holds a list or an object as text. */
        JsonNode json() {
            return Members.json(value);
        }

        String text() {
            if (value.isBinary()) {
                return new String(value.binaryValue(), UTF_8);
            }
            if (!value.isValueNode()) {
                throw new BadRow("\"%s\" is %s. Write it as text in quotes.".formatted(key, BadRow.shown(value)));
            }
            return value.asString();
        }
    }

    private final List<Member> all = new ArrayList<>();
    private final Set<Member> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Part, Member> parts = new EnumMap<>(Part.class);

    Members(JsonNode row, Map<String, String> columns) {
        add(row, false);
        if (all.stream().anyMatch(Member::inBody)) {
            all.stream()
                    .filter(member -> !member.inBody && ENVELOPE.contains(member.plainKey))
                    .forEach(taken::add);
        }
        for (Member member : all) {
            Part part = Part.named(member.plainKey);
            if (part != null) {
                parts.merge(part, member, (a, b) -> part.rank(a.plainKey) <= part.rank(b.plainKey) ? a : b);
            }
        }
        columns.forEach((name, column) -> {
            Part part = Part.valueOf(name.toUpperCase(Locale.ROOT));
            parts.values().removeIf(member -> member.plainKey.equals(Part.plain(column)));
            parts.compute(part, (_, _) -> named(column).orElse(null));
        });
    }

    private void add(JsonNode object, boolean inBody) {
        for (Map.Entry<String, JsonNode> property : object.properties()) {
            String key = property.getKey();
            JsonNode value = property.getValue();
            String plainKey = Part.plain(key);
            if (key.endsWith(Entry.SECOND_COLUMN)
                    && Part.named(Part.plain(key.replace(Entry.SECOND_COLUMN, ""))) != null) {
                throw new BadRow(
                        "two columns are named \"%s\". Rename one.".formatted(key.replace(Entry.SECOND_COLUMN, "")));
            }
            if (BODIES.contains(plainKey) && json(value).isObject()) {
                add(json(value), true);
            } else if (!value.isNull()
                    && !(value.isString()
                            && value.asString().isBlank()
                            && (!plainKey.equals("stop") || value.asString().isEmpty()))) {
                all.add(new Member(key, plainKey, value, inBody));
            }
        }
    }

    static JsonNode json(JsonNode value) {
        return value.isString() && value.asString().stripLeading().matches("(?s)[\\[{].*")
                ? Json.parsed(value.asString()).orElse(value)
                : value;
    }

    Optional<Member> peek(Part part) {
        return Optional.ofNullable(parts.get(part));
    }

    Optional<Member> take(Part part) {
        return peek(part).map(this::take);
    }

    Member take(Member member) {
        taken.add(member);
        return member;
    }

    Optional<Member> named(String key) {
        String plainKey = Part.plain(key);
        for (Member member : all) {
            if (member.plainKey.equals(plainKey)) {
                return Optional.of(member);
            }
        }
        return Optional.empty();
    }

    List<Member> left() {
        return all.stream().filter(member -> !taken.contains(member)).toList();
    }
}
