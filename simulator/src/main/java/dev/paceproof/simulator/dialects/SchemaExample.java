package dev.paceproof.simulator.dialects;

import static java.util.stream.Collectors.joining;

import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.language.Skills;
import dev.paceproof.simulator.serving.Refusal;
import java.util.Collections;

/** JSON that fits a schema of objects, arrays, enums and plain types. */
enum SchemaExample {
    SIMPLEST("text", "1"),

    /** Its strings and numbers are left for the model to fill in. */
    WITH_BLANKS(Skills.ANY_WORD.repeat(3), Skills.ANY_DIGIT);

    private static final int LONGEST_ARRAY_CHARACTERS = 100_000;

    private final String string;
    private final String number;

    SchemaExample(String string, String number) {
        this.string = string;
        this.number = number;
    }

    static String anyObject() {
        return "{\"answer\": " + quoted(WITH_BLANKS.string) + "}";
    }

    String of(Fields schema) {
        if (schema.has("enum")) {
            return quoted(schema.texts("enum").stream().findFirst().orElse(""));
        }
        return switch (schema.text("type", "object")) {
            case "object" ->
                schema.texts("required").stream()
                        .map(name -> quoted(name) + ": "
                                + of(schema.object("properties").object(name)))
                        .collect(joining(", ", "{", "}"));
            case "array" -> this == SIMPLEST ? "[]" : array(schema);
            case "boolean" -> "true";
            case "integer", "number" -> number;
            default -> quoted(string);
        };
    }

    private String array(Fields schema) {
        String item = of(schema.object("items"));
        int count = Math.min(
                Math.max(1, schema.integer("minItems", 0, 1)), schema.integer("maxItems", 0, Integer.MAX_VALUE));
        if ((long) count * item.length() > LONGEST_ARRAY_CHARACTERS) {
            throw Refusal.badRequest("the simulator writes no array of over " + LONGEST_ARRAY_CHARACTERS
                    + " characters: lower 'minItems'");
        }
        return "[" + String.join(", ", Collections.nCopies(count, item)) + "]";
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
