package dev.paceproof.spec.read;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the files in {@code schema/} from the declared keys. What the jobs share is written once, in the comparison's schema. */
final class JsonSchemas {
    private static final String SHARED = "compare.schema.json";
    private static final String WORD = "{\"type\": [\"string\", \"number\", \"boolean\"]}";
    private static final String TIME = "^([0-9.,]+\\s*[A-Za-zµ]+\\s*)+$";

    private final boolean shared;

    private JsonSchemas(boolean shared) {
        this.shared = shared;
    }

    /** Each file's text, by its name. The suite's schema is written by hand, since any of its values may be a placeholder. */
    static Map<String, String> all() {
        Map<String, String> files = new TreeMap<>();
        for (Job job : Job.values()) {
            String title = switch (job) {
                case COMPARE -> "comparison";
                case ABLATE -> "ablation";
                case QUALIFY -> "qualification";
                case ROUND -> "campaign";
                case TRY -> "ledger of attempts";
                case BISECT -> "bisection";
                case TUNE -> "tuning";
            };
            files.put(new JobReader(job).schema(), new JsonSchemas(job == Job.COMPARE).file(title, SpecKeys.of(job)));
        }
        files.put("bench.schema.json", new JsonSchemas(false).file("bench", BenchKeys.TOP));
        return files;
    }

    private String file(String title, KeyGroup keys) {
        ObjectNode schema = object().put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("$comment", "Generated from the declared keys by: " + GeneratedFilesTest.REWRITE)
                .put("title", "A Paceproof " + title);
        schema.setAll(group(keys).put("type", "object"));
        if (shared) {
            schema.putObject("$defs").set("side", group(SideKeys.SIDE));
        }
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(indenter);
        return Json.MAPPER.writer().with(printer).writeValueAsString(schema) + "\n";
    }

    private ObjectNode group(KeyGroup group) {
        ObjectNode schema = parsed("{\"type\": [\"object\", \"null\"], \"additionalProperties\": false}");
        ObjectNode properties = schema.putObject("properties");
        for (Key<?> key : group.keys()) {
            properties.set(
                    key.name(),
                    !shared && SpecKeys.of(Job.COMPARE).keys().contains(key)
                            ? object().put("$ref", SHARED + "#/properties/" + key.name())
                            : object().put("description", description(key)).setAll(of(key.type())));
        }
        return schema;
    }

    private static String description(Key<?> key) {
        String details = key.details()
                .replaceAll(" ?See \\[.*?\\)\\.", "")
                .replaceAll("\\[(.*?)]\\(.*?\\)", "$1")
                .replace("`", "");
        String usual = key.describeDefault().isEmpty() ? "" : "Default: " + key.describeDefault() + ".";
        return Stream.of(key.description(), details, usual)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private ObjectNode of(Type<?> type) {
        return switch (type) {
            case Type.WholeNumber(int min, int max) ->
                typed("integer").put("minimum", min).put("maximum", max);
            case Type.Seed _ -> typed("integer");
            case Type.Decimal(double min, double max) ->
                typed("number").put("minimum", plain(min)).put("maximum", plain(max));
            case Type.Share _ ->
                parsed("{\"type\": [\"string\", \"number\"]}")
                        .put("pattern", "^[0-9.,]+\\s*%$|^0*[.,]?[0-9]*$")
                        .put("minimum", 0)
                        .put("exclusiveMaximum", 1);
            case Type.Latency _ -> typed("string").put("pattern", TIME);
            case Type.Span _ ->
                parsed("{\"type\": [\"string\", \"number\"]}")
                        .put("pattern", TIME)
                        .put("exclusiveMinimum", 0);
            case Type.Size _ -> typed("string").put("pattern", "^[0-9.,]+\\s*[A-Za-z]+$");
            case Type.YesOrNo _ -> typed("boolean");
            case Type.Text _, Type.FilePath _ -> parsed(WORD);
            case Type.Formatted text ->
                parsed("{\"type\": [\"string\", \"null\"]}").put("pattern", text.pattern());
            case Type.Words _ -> of(Type.ListOf.items(new Type.Text()));
            case Type.Choice<?> choice ->
                object().set(
                                "enum",
                                Json.MAPPER.valueToTree(choice.words().stream()
                                        .flatMap(word -> Stream.of(word, word.replace('-', '_')))
                                        .distinct()
                                        .toList()));
            case Type.ListOf<?> list -> list(list);
            case Type.MapOf map -> typed("object").set("additionalProperties", of(map.entry()));
            case Type.Nested(KeyGroup group) ->
                group.equals(SideKeys.SIDE)
                        ? object().put("$ref", (shared ? "" : SHARED) + "#/$defs/side")
                        : group(group);
            case Type.Anything _ -> object();
            case Type.Custom<?> custom -> of(custom.shown());
        };
    }

    private ObjectNode list(Type.ListOf<?> list) {
        ObjectNode item = of(list.item());
        ObjectNode schema = object();
        ArrayNode forms = schema.putArray("anyOf").add(item).add(typed("array").set("items", item));
        if (list.commas() && !item.equals(parsed(WORD))) {
            forms.add(typed("string"));
        }
        return schema;
    }

    static BigDecimal plain(double number) {
        return new BigDecimal(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    private static ObjectNode parsed(String json) {
        return (ObjectNode) Json.MAPPER.readTree(json);
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
