package dev.paceproof.judge.forms;

import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Holds a value to the keywords of a JSON schema that every engine's grammar enforces, and lets any other keyword pass. It is written
 * here because a library's next release could change an old run's verdict.
 */
final class SchemaFit {
    private static final int MAX_DEPTH = 64;

    /** A schema of nested alternatives could otherwise take for ever. Beyond this, the rest passes. */
    private static final int MAX_STEPS = 100_000;

    private final JsonNode root;
    private int steps;

    private SchemaFit(JsonNode root) {
        this.root = root;
    }

    static boolean holds(JsonNode value, JsonNode schema) {
        return new SchemaFit(schema).fits(value, schema, 0);
    }

    private boolean fits(JsonNode value, JsonNode schema, int depth) {
        if (!schema.isObject() || depth > MAX_DEPTH || ++steps > MAX_STEPS) {
            return schema.booleanValue(true);
        }
        String reference = schema.path("$ref").asString("");
        return (!reference.startsWith("#/") || fits(value, root.at(reference.substring(1)), depth + 1))
                && anyOf(schema.path("type"), type -> hasType(value, type.asString("")))
                && anyOf(schema.path("enum"), allowed -> same(allowed, value))
                && (!schema.has("const") || same(schema.get("const"), value))
                && Stream.of("anyOf", "oneOf")
                        .allMatch(key -> anyOf(schema.path(key), option -> fits(value, option, depth + 1)))
                && schema.path("allOf").valueStream().allMatch(part -> fits(value, part, depth + 1))
                && (!value.isArray()
                        || schema.has("prefixItems")
                        || value.valueStream().allMatch(item -> fits(item, schema.path("items"), depth + 1)))
                && (!value.isObject() || membersFit(value, schema, depth));
    }

    private boolean membersFit(JsonNode object, JsonNode schema, int depth) {
        JsonNode others =
                schema.has("patternProperties") ? MissingNode.getInstance() : schema.path("additionalProperties");
        return schema.path("required").valueStream().allMatch(name -> object.has(name.asString("")))
                && object.propertyStream()
                        .allMatch(member -> fits(
                                member.getValue(),
                                schema.path("properties").has(member.getKey())
                                        ? schema.path("properties").get(member.getKey())
                                        : others,
                                depth + 1));
    }

    /** A keyword that is absent allows anything. */
    private static boolean anyOf(JsonNode options, Predicate<JsonNode> test) {
        return options.isMissingNode()
                || (options.isArray() ? options.valueStream().anyMatch(test) : test.test(options));
    }

    private static boolean same(JsonNode one, JsonNode other) {
        return (one.isNumber() && other.isNumber()) ? one.doubleValue(0) == other.doubleValue(0) : one.equals(other);
    }

    private static boolean hasType(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "string" -> value.isString();
            case "boolean" -> value.isBoolean();
            case "null" -> value.isNull();
            case "number" -> value.isNumber();
            case "integer" -> value.isIntegralNumber() || (value.isNumber() && value.doubleValue(0) % 1 == 0);
            default -> true;
        };
    }
}
