package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;

/** Parses JSON as editors leave it, comments and trailing commas included. A YAML parser would refuse its tabs. */
final class JsonNodes {
    private JsonNodes() {}

    static Node parse(String text, String file) {
        try (JsonParser parser = Json.MAPPER
                .reader()
                .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .createParser(text)) {
            if (parser.nextToken() == null) {
                return new Node.Empty(file + ":1");
            }
            Node root = convert(parser, file);
            if (parser.nextToken() != null) {
                throw new InputException(origin(parser, file) + ": text follows the end of the JSON. Remove it.");
            }
            return root;
        } catch (JacksonException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            String problem =
                    e.getOriginalMessage().replaceAll("(?s)( \\((start marker|for \\w+ starting) at|: enable `).*", "");
            throw new InputException(
                    file + line + ": not valid JSON: " + problem + ". Check the quotes, commas and brackets there.", e);
        }
    }

    private static Node convert(JsonParser parser, String file) {
        String origin = origin(parser, file);
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                List<Node.Entry> entries = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String keyOrigin = origin(parser, file);
                    String key = parser.currentName();
                    parser.nextToken();
                    entries.add(new Node.Entry(keyOrigin, key, convert(parser, file)));
                }
                yield new Node.Mapping(origin, entries);
            }
            case START_ARRAY -> {
                List<Node> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(convert(parser, file));
                }
                yield new Node.Sequence(origin, items);
            }
            case VALUE_NULL -> new Node.Empty(origin);
            default -> new Node.Scalar(origin, parser.getString(), parser.currentToken() == JsonToken.VALUE_STRING);
        };
    }

    private static String origin(JsonParser parser, String file) {
        return file + ":" + parser.currentTokenLocation().getLineNr();
    }
}
