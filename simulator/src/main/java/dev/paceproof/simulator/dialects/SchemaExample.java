package dev.paceproof.simulator.dialects;

import static java.util.stream.Collectors.joining;

import dev.paceproof.simulator.http.Fields;

/** The simplest JSON that fits a schema of objects, enums and plain types. */
final class SchemaExample {
    private SchemaExample() {}

    static String of(Fields schema) {
        if (schema.has("enum")) {
            return quoted(schema.texts("enum").stream().findFirst().orElse(""));
        }
        return switch (schema.text("type", "object")) {
            case "object" ->
                schema.texts("required").stream()
                        .map(name -> quoted(name) + ": "
                                + of(schema.object("properties").object(name)))
                        .collect(joining(", ", "{", "}"));
            case "array" -> "[]";
            case "boolean" -> "true";
            case "integer", "number" -> "1";
            default -> quoted("text");
        };
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
