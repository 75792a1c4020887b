package dev.paceproof.spec.suite;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.spec.input.Fields;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a task's {@code expect}. */
final class ExpectationReader {
    static final List<String> KEYS =
            List.of("exact", "pattern", "absent", "json", "schema", "tool_call", "assertions", "finish_reason", "wire");

    private ExpectationReader() {}

    static Expectation read(Value map, Map<String, Value> variables) {
        Fields expect = Fields.of(map.substituted(variables, UnaryOperator.identity()), "expect", KEYS);
        // A variable stands for its own text in a pattern, whatever characters it holds.
        Fields patterns = Fields.of(map.substituted(variables, ExpectationReader::literal), "expect", KEYS);
        if (KEYS.stream()
                .noneMatch(key -> expect.get(key)
                        .filter(value -> key.equals("json") || !value.items().isEmpty())
                        .isPresent())) {
            throw map.error(
                    "asks for nothing, so the task could not fail. Set one of " + String.join(", ", KEYS) + ".");
        }
        return new Expectation(
                expect.get("exact").map(Value::text).orElse(null),
                patterns.get("pattern").map(ExpectationReader::pattern).orElse(null),
                patterns.get("absent").map(ExpectationReader::pattern).orElse(null),
                expect.get("json").map(Value::json).orElse(null),
                expect.get("schema").map(ExpectationReader::schema).orElse(null),
                expect.get("tool_call").map(ExpectationReader::toolCall).orElse(null),
                expect.get("assertions").map(ExpectationReader::assertions).orElse(null),
                each(expect, "finish_reason", Value::text),
                each(expect, "wire", value -> value.choice(Expectation.Wire.class)));
    }

    private static String literal(String text) {
        return text.matches("\\w*") ? text : Pattern.quote(text);
    }

    private static <T> List<T> each(Fields expect, String key, Function<Value, T> read) {
        return expect.get(key).stream()
                .flatMap(list -> list.commaSeparated().stream())
                .map(read)
                .toList();
    }

    private static String pattern(Value value) {
        if (value.text().isEmpty()) {
            throw value.error("is empty, and so matches anything. Write a regular expression.");
        }
        try {
            return Pattern.compile(value.text()).pattern();
        } catch (PatternSyntaxException e) {
            throw value.error("is not a valid regular expression: " + e.getDescription()
                    + ". Write a \\ before any of ()[]{}.*+? that stands for itself.");
        }
    }

    private static String assertions(Value value) {
        String code = value.items().stream().map(Value::text).collect(joining("\n"));
        if (code.isBlank()) {
            throw value.error("is empty, so the task could not fail. Write Python, such as assert f(1) == 2.");
        }
        return code;
    }

    private static JsonNode schema(Value value) {
        JsonNode schema = value.json();
        if (schema instanceof ObjectNode object) {
            object.remove("$schema");
        }
        Schemas.defect(schema).ifPresent(defect -> {
            throw value.error("is not a usable JSON Schema (draft 2020-12): " + defect + ".");
        });
        return schema;
    }

    private static Expectation.ToolCall toolCall(Value value) {
        Fields call = Fields.of(value, "tool_call", List.of("name", "arguments"));
        return new Expectation.ToolCall(
                call.get("name")
                        .orElseThrow(() -> value.error("needs the name of the tool."))
                        .text(),
                call.get("arguments").map(Value::json).orElse(null));
    }
}
