package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.json.Json;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** JSON values one after another, on a line each or spread over many, and bare or inside one array. */
final class JsonLayout implements Layout {
    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .withFeatures(
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

    @Override
    public String name() {
        return "JSON";
    }

    /** An opening bracket encloses the rows, unless it opens a first row that is a bare list of messages. */
    @Override
    public void skipHeader(ByteCursor cursor) {
        skipGap(cursor);
        if (cursor.peek() != '[') {
            return;
        }
        long bracket = cursor.offset();
        int line = cursor.line();
        cursor.read();
        skipGap(cursor);
        long first = cursor.offset();
        skipRow(cursor);
        cursor.seek(isMessage(cursor.textSince(first)) ? bracket : bracket + 1, line);
    }

    private static boolean isMessage(String text) {
        try {
            Set<String> keys = READER.readTree(text).propertyNames().stream()
                    .map(key -> key.strip().toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
            return (keys.contains("role") || keys.contains("from"))
                    && (keys.contains("content") || keys.contains("value"));
        } catch (JacksonException _) {
            return false;
        }
    }

    @Override
    public void skipGap(ByteCursor cursor) {
        cursor.skipBlanksAnd(",]");
        // Comments, and the fence around a pasted code block.
        while ("#/`".indexOf(cursor.peek()) >= 0) {
            cursor.skipToLineEnd();
            cursor.skipBlanksAnd(",]");
        }
    }

    @Override
    public void skipRow(ByteCursor cursor) {
        if ("{[\"".indexOf(cursor.peek()) < 0) {
            cursor.skipToLineEnd();
            return;
        }
        int depth = 0;
        do {
            switch (cursor.read()) {
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                case '"' -> depth = skipString(cursor) ? depth : 0;
                case ByteCursor.END -> depth = 0;
                default -> {}
            }
        } while (depth > 0);
    }

    /** False when the line ends first. That ends the row, so that one lost quote does not swallow the file. */
    private static boolean skipString(ByteCursor cursor) {
        while (!ByteCursor.endsLine(cursor.peek())) {
            int next = cursor.read();
            if (next == '"') {
                return true;
            }
            if (next == '\\') {
                cursor.read();
            }
        }
        return false;
    }

    @Override
    public JsonNode parse(String text) {
        try {
            return READER.readTree(text);
        } catch (JacksonException e) {
            throw new BadRow("the row that starts here is not valid JSON (%s). Write each row as {\"prompt\": \"...\"}."
                    .formatted(e.getOriginalMessage().split(" \\(|: |\n", 2)[0]));
        }
    }
}
