package dev.paceproof.load.dataset.row;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RowFields;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Takes from a row the fields that go into its request as they are. */
final class RequestFields {
    private enum Kind {
        NUMBER(
                "temperature top_p min_p typical_p presence_penalty frequency_penalty repetition_penalty repeat_penalty"),
        WHOLE("top_k seed min_tokens top_logprobs repeat_last_n thinking_token_budget"),
        YES_OR_NO(
                "ignore_eos logprobs parallel_tool_calls skip_special_tokens include_stop_str_in_output add_generation_prompt continue_final_message"),
        TEXT("reasoning_effort guided_regex guided_grammar ebnf"),
        OBJECT("response_format logit_bias chat_template_kwargs structured_outputs guided_json json_schema prediction"),
        LIST("stop_token_ids guided_choice functions bad_words"),
        ANY("stop tool_choice function_call");

        private final String names;

        Kind(String names) {
            this.names = names;
        }
    }

    private record Known(String name, Kind kind) {}

    private static final Map<String, Known> KNOWN = Stream.of(Kind.values())
            .flatMap(kind -> Stream.of(kind.names.split(" ", -1)).map(name -> new Known(name, kind)))
            .collect(Collectors.toMap(known -> Part.plain(known.name), known -> known));

    /** The workload decides these, or they have no meaning on another server. */
    private static final Set<String> NEVER_SENT = Set.of(
            "model",
            "stream",
            "streamoptions",
            "n",
            "bestof",
            "cachesalt",
            "cacheprompt",
            "store",
            "previousresponseid",
            "conversation",
            "background",
            "include",
            "truncation",
            "servicetier");

    /** An answer that was made to run past the end that these give it would be no answer to its request. */
    private static final Set<String> ENDINGS = Set.of(
            "stop",
            "stop_token_ids",
            "tools",
            "functions",
            "response_format",
            "structured_outputs",
            "guided_json",
            "guided_regex",
            "guided_grammar",
            "guided_choice",
            "json_schema",
            "grammar",
            "regex",
            "ebnf",
            "ignore_eos",
            "min_tokens");

    private RequestFields() {}

    /** A key that has a field's name and a value of another kind is a dataset's own column, and is left. */
    static RowFields take(Members row, Remarks remarks) {
        SortedMap<String, JsonNode> body = new TreeMap<>();
        row.peek(Part.TOOLS).ifPresent(member -> {
            JsonNode written = member.json();
            if (written.isArray() && written.valueStream().allMatch(JsonNode::isObject)) {
                row.take(member);
                body.put("tools", tools(written, remarks));
            }
        });
        row.peek(Part.TEMPERATURE)
                .ifPresent(member -> value(member, Kind.NUMBER).ifPresent(value -> {
                    row.take(member);
                    body.put("temperature", value);
                }));
        for (Members.Member member : row.left()) {
            Known known = KNOWN.get(member.plainKey());
            Optional<JsonNode> value =
                    known != null ? value(member, known.kind).or(() -> asWritten(member)) : asWritten(member);
            if (value.isPresent()) {
                body.putIfAbsent(known != null ? known.name : member.key(), value.get());
                row.take(member);
            }
        }
        return of(body);
    }

    static RowFields of(SortedMap<String, JsonNode> body) {
        body.entrySet()
                .removeIf(
                        field -> field.getValue().isArray() && field.getValue().isEmpty());
        boolean ownEnding = body.keySet().stream().anyMatch(ENDINGS::contains);
        // That is every server's default, and some refuse the field.
        body.remove("ignore_eos", JsonNodeFactory.instance.booleanNode(false));
        return new RowFields(body, ownEnding);
    }

    private static Optional<JsonNode> asWritten(Members.Member member) {
        JsonNode field = Json.MAPPER.createObjectNode().set(member.key(), member.value());
        boolean sent = member.inBody()
                && Part.named(member.plainKey()) == null
                && !NEVER_SENT.contains(member.plainKey())
                && Secrets.mask(field).equals(field);
        return sent ? Optional.of(member.value()) : Optional.empty();
    }

    private static Optional<JsonNode> value(Members.Member member, Kind kind) {
        JsonNode value = member.json();
        Optional<JsonNode> scalar = value.isString()
                ? Json.parsed(value.asString().strip().toLowerCase(Locale.ROOT).replace(',', '.'))
                : Optional.of(value);
        return switch (kind) {
            case NUMBER -> scalar.filter(number -> number.isNumber() && Double.isFinite(number.asDouble()));
            case WHOLE ->
                scalar.filter(number -> number.isNumber() && number.canConvertToLong())
                        .map(number -> number.isIntegralNumber()
                                ? number
                                : JsonNodeFactory.instance.numberNode(number.longValue()));
            case YES_OR_NO -> scalar.filter(JsonNode::isBoolean);
            case TEXT -> Optional.of(member.value()).filter(JsonNode::isString);
            case OBJECT -> Optional.of(value).filter(JsonNode::isObject);
            case LIST -> Optional.of(value).filter(JsonNode::isArray);
            case ANY -> Optional.of(value).filter(any -> any.isString() || any.isContainer());
        };
    }

    /** The Responses API, OpenTelemetry and many datasets write a function with no wrapper, which the chat API needs. */
    static ArrayNode tools(JsonNode written, Remarks remarks) {
        ArrayNode tools = Json.MAPPER.createArrayNode();
        for (JsonNode tool : written) {
            if (tool.has("function")) {
                ObjectNode copy = tool.deepCopy().asObject();
                // Parquet cannot hold schemas of different shapes, so it holds their text.
                if (copy.path("function") instanceof ObjectNode function && function.has("parameters")) {
                    function.set("parameters", Members.json(function.get("parameters")));
                }
                tools.add(copy);
            } else if (tool.has("name")
                    && tool.path("type").asString("function").equals("function")) {
                ObjectNode function = tool.deepCopy().asObject().without("type");
                JsonNode schema =
                        function.has("input_schema") ? function.remove("input_schema") : function.get("parameters");
                if (schema != null) {
                    function.set("parameters", inJsonSchemasWords(Members.json(schema)));
                }
                tools.addObject().put("type", "function").set("function", function);
            } else {
                remarks.add("A tool that is no function, such as a provider's web search, was left out of %s.");
            }
        }
        return tools;
    }

    /** The function-calling leaderboard's files name types as Python does, which no grammar takes. */
    private static JsonNode inJsonSchemasWords(JsonNode schema) {
        if (schema instanceof ObjectNode object) {
            String word = Map.of("dict", "object", "float", "number", "tuple", "array", "any", "string")
                    .get(object.path("type").asString(""));
            if (word != null) {
                object.put("type", word);
            }
        }
        schema.forEach(RequestFields::inJsonSchemasWords);
        return schema;
    }
}
