package dev.paceproof.server.api;

import dev.paceproof.api.views.Problem;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.server.http.Call;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI document, made from the routes and their records, so that it cannot fall behind them. */
public final class OpenApi {
    private static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");

    private final ObjectNode document = node().put("openapi", "3.1.0");
    private final ObjectNode schemas = document.withObject("/components/schemas");

    private OpenApi() {}

    public static JsonNode of(List<Route> routes) {
        OpenApi api = new OpenApi();
        api.document.putObject("info").put("title", "Paceproof").put("version", RunHeader.ownVersion());
        api.document
                .withObject("/components/securitySchemes/operator")
                .put("type", "http")
                .put("scheme", "bearer");
        routes.forEach(api::add);
        return api.document;
    }

    private static ObjectNode node() {
        return Json.MAPPER.createObjectNode();
    }

    private void add(Route route) {
        ObjectNode operation = document.withObjectProperty("paths")
                .withObjectProperty(route.path())
                .putObject(route.method().name().toLowerCase(Locale.ROOT))
                .put("summary", route.summary());
        ArrayNode parameters = operation.putArray("parameters");
        PARAMETER
                .matcher(route.path())
                .results()
                .forEach(name -> parameters
                        .addObject()
                        .put("name", name.group(1))
                        .put("in", "path")
                        .put("required", true)
                        .set("schema", schema(String.class)));
        ObjectNode answer = schema(route.gives());
        if (route.paged()) {
            parameters
                    .addObject()
                    .put("name", "offset")
                    .put("in", "query")
                    .set("schema", schema(int.class).put("minimum", 0));
            parameters
                    .addObject()
                    .put("name", "limit")
                    .put("in", "query")
                    .set(
                            "schema",
                            schema(int.class)
                                    .put("minimum", 1)
                                    .put("maximum", Call.LARGEST_PAGE)
                                    .put("default", Call.DEFAULT_PAGE));
            ObjectNode slice = node().put("type", "object");
            slice.withObject("/properties/items").put("type", "array").set("items", answer);
            Stream.of("total", "offset", "limit")
                    .forEach(key -> slice.withObjectProperty("properties").set(key, schema(int.class)));
            answer = slice;
        }
        if (route.takes() != null) {
            operation
                    .putObject("requestBody")
                    .put("required", true)
                    .set("content", content(route.takes(), schema(route.takes())));
        }
        if (route.caller() == Route.Caller.OPERATOR) {
            operation.putArray("security").addObject().putArray("operator");
        }
        ObjectNode responses = operation.putObject("responses");
        responses.putObject("200").put("description", "Done.").set("content", content(route.gives(), answer));
        responses
                .putObject("default")
                .put("description", "Refused, with a code and a sentence.")
                .set("content", content(Problem.class, schema(Problem.class)));
    }

    private static ObjectNode content(Class<?> type, ObjectNode schema) {
        return node().set(type == byte[].class ? "*/*" : "application/json", node().set("schema", schema));
    }

    private ObjectNode schema(AnnotatedType type) {
        ObjectNode plain;
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            boolean list = ((ParameterizedType) type.getType()).getRawType().equals(List.class);
            plain = node().put("type", list ? "array" : "object")
                    .set(list ? "items" : "additionalProperties", schema(arguments[arguments.length - 1]));
        } else {
            plain = schema((Class<?>) type.getType());
        }
        return type.isAnnotationPresent(Nullable.class)
                ? node().set("anyOf", Json.MAPPER.createArrayNode().add(plain).add(node().put("type", "null")))
                : plain;
    }

    private ObjectNode schema(Class<?> type) {
        if (type.isRecord()) {
            String name = type.getSimpleName().replaceFirst("View$", "");
            if (!schemas.has(name)) {
                ObjectNode properties =
                        schemas.putObject(name).put("type", "object").putObject("properties");
                for (RecordComponent component : type.getRecordComponents()) {
                    properties.set(
                            component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT),
                            schema(component.getAnnotatedType()));
                }
            }
            return node().put("$ref", "#/components/schemas/" + name);
        }
        if (type.isEnum()) {
            return node().put("type", "string").set("enum", Json.MAPPER.valueToTree(type.getEnumConstants()));
        }
        return switch (type.getSimpleName()) {
            case "String" -> node().put("type", "string");
            case "Instant" -> node().put("type", "string").put("format", "date-time");
            case "byte[]" -> node().put("type", "string").put("format", "binary");
            case "boolean" -> node().put("type", "boolean");
            case "int", "long", "Long" -> node().put("type", "integer");
            case "double", "Double" -> node().put("type", "number");
            case "JsonNode" -> node().put("type", "object");
            default -> throw new IllegalArgumentException("No schema for " + type);
        };
    }
}
