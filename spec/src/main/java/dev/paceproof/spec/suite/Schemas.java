package dev.paceproof.spec.suite;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** JSON Schema, draft 2020-12, with nothing fetched from anywhere. */
final class Schemas {
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                    .locale(Locale.ENGLISH)
                    .regularExpressionFactory(pattern -> text -> BoundedMatch.finds(pattern, text))
                    .build()));

    private Schemas() {}

    /** Why a schema cannot be used. */
    static Optional<String> defect(JsonNode schema) {
        boolean outside = Stream.of("$ref", "$dynamicRef")
                .flatMap(key -> schema.findValues(key).stream())
                .anyMatch(reference ->
                        reference.isString() && !reference.stringValue().startsWith("#"));
        if (outside) {
            return Optional.of("a $ref points outside it. Copy that part into $defs");
        }
        try {
            Optional<String> malformed = first(
                    REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_2020_12.getDialectId())), schema);
            if (malformed.isEmpty()) {
                schema.findValues("pattern").stream()
                        .filter(JsonNode::isString)
                        .forEach(pattern -> BoundedMatch.finds(pattern.stringValue(), ""));
                REGISTRY.getSchema(schema).initializeValidators();
            }
            return malformed;
        } catch (RuntimeException e) {
            return Optional.of(
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    static Optional<String> violation(JsonNode schema, JsonNode value) {
        return first(REGISTRY.getSchema(schema), value);
    }

    private static Optional<String> first(Schema schema, JsonNode value) {
        return schema.validate(value).stream()
                .findFirst()
                .map(error -> error.toString().replaceFirst("^: ", ""));
    }
}
