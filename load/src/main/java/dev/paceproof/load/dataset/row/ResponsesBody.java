package dev.paceproof.load.dataset.row;

import dev.paceproof.evidence.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites a request of the Responses API as one of the chat API, which is the one that Paceproof times. */
final class ResponsesBody {
    private ResponsesBody() {}

    /** Alpaca's rows have an {@code input} too, and none of the rest. */
    static boolean is(JsonNode body) {
        return body.has("input")
                && !body.has("messages")
                && (body.path("input").path(0).isObject()
                        || body.has("max_output_tokens")
                        || body.path("text").isObject()
                        || body.path("reasoning").isObject()
                        || body.path("tool_choice").has("name"));
    }

    static ObjectNode asChat(ObjectNode body, Remarks remarks) {
        ObjectNode chat = body.deepCopy();
        ArrayNode messages = chat.putArray("messages");
        JsonNode input = chat.remove("input");
        if (input.isArray()) {
            input.forEach(item -> add(item, messages, remarks));
        } else {
            messages.addObject().put("role", "user").set("content", input);
        }
        if (chat.path("text").isObject()) {
            JsonNode format = chat.remove("text").path("format");
            if (format.path("type").asString("").equals("json_schema")) {
                chat.putObject("response_format")
                        .put("type", "json_schema")
                        .set("json_schema", format.asObject().without("type"));
            } else if (format.path("type").asString("").equals("json_object")) {
                chat.set("response_format", format);
            }
        }
        if (chat.path("reasoning").isObject()) {
            chat.set("reasoning_effort", chat.remove("reasoning").get("effort"));
        }
        JsonNode forced = chat.path("tool_choice").get("name");
        if (forced != null) {
            chat.putObject("tool_choice")
                    .put("type", "function")
                    .putObject("function")
                    .set("name", forced);
        }
        return chat;
    }

    private static void add(JsonNode item, ArrayNode messages, Remarks remarks) {
        switch (item.path("type").asString("message")) {
            case "message" ->
                messages.addObject()
                        .put("role", item.path("role").asString(""))
                        .set("content", content(item.path("content")));
            case "function_call" -> {
                JsonNode last = messages.path(messages.size() - 1);
                ObjectNode assistant = last.path("role").asString("").equals("assistant")
                        ? last.asObject()
                        : messages.addObject().put("role", "assistant");
                addCall(assistant, item.path("call_id"), item);
            }
            case "function_call_output" ->
                messages.addObject()
                        .put("role", "tool")
                        .put("tool_call_id", item.path("call_id").asString(""))
                        .set("content", content(item.path("output")));
            default ->
                remarks.add(
                        "An input item that the chat API has no form for, such as encrypted reasoning, was left out of %s.");
        }
    }

    /** The call has a name, and arguments as text or as an object. */
    static void addCall(ObjectNode assistant, JsonNode id, JsonNode call) {
        JsonNode arguments = call.path("arguments");
        assistant
                .withArrayProperty("tool_calls")
                .addObject()
                .put("id", id.asString(""))
                .put("type", "function")
                .putObject("function")
                .put("name", call.path("name").asString(""))
                .put(
                        "arguments",
                        arguments.isString()
                                ? arguments.asString()
                                : arguments.isContainer() ? arguments.toString() : "{}");
    }

    private static JsonNode content(JsonNode content) {
        if (!content.isArray()) {
            return content.isMissingNode() ? Json.MAPPER.nullNode() : content;
        }
        ArrayNode parts = Json.MAPPER.createArrayNode();
        for (JsonNode part : content) {
            switch (part.path("type").asString("")) {
                case "input_text", "output_text" ->
                    parts.addObject().put("type", "text").set("text", part.get("text"));
                case "input_image" ->
                    parts.addObject()
                            .put("type", "image_url")
                            .putObject("image_url")
                            .put("url", part.path("image_url").asString(""))
                            .put("detail", part.path("detail").asString("auto"));
                case "input_file" ->
                    parts.addObject()
                            .put("type", "file")
                            .set("file", part.asObject().without("type"));
                default -> parts.add(part);
            }
        }
        return parts;
    }
}
