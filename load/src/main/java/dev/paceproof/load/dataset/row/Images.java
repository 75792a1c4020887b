package dev.paceproof.load.dataset.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.dataset.table.BadRow;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts a row's images into the chat API's form.
 *
 * @param embed whether a file on this host may be read. Unasked, a stranger's dataset could send any file to the server.
 */
record Images(Path dataset, boolean embed, Remarks remarks) {
    private static final int MAX_BYTES = 16 << 20;

    /** Any other part is given back as it is. */
    Optional<JsonNode> inChatForm(JsonNode part) {
        JsonNode url =
                part.path("image_url").isObject() ? part.path("image_url").path("url") : part.path("image_url");
        return switch (part.path("type").asString("")) {
            case "image_url" ->
                part.path("image_url").isObject() && !isLocal(url.asString("")) ? Optional.of(part) : part(url);
            case "image" -> part.has("image") ? part(part.get("image")) : Optional.of(part);
            default -> Optional.of(part);
        };
    }

    /** With the images of a column after the text of the first user message. */
    List<Prompt.Message> attached(List<Prompt.Message> messages, JsonNode column) {
        List<JsonNode> parts = (column.isArray() ? column.valueStream() : Stream.of(column))
                .flatMap(image -> part(image).stream())
                .toList();
        int first = IntStream.range(0, messages.size())
                .filter(i -> messages.get(i).role().equals("user"))
                .findFirst()
                .orElse(-1);
        if (parts.isEmpty() || first < 0) {
            return messages;
        }
        Prompt.Message user = messages.get(first);
        ObjectNode others = user.others() == null
                ? Json.MAPPER.createObjectNode()
                : user.others().deepCopy();
        if (!others.path("content").isArray()) {
            others.putArray("content").addObject().put("type", "text").put("text", user.content());
        }
        others.withArrayProperty("content").addAll(parts);
        List<Prompt.Message> changed = new ArrayList<>(messages);
        changed.set(first, new Prompt.Message(user.role(), user.content(), others));
        return changed;
    }

    /** An image is a URL, a path, or as the hub's Parquet files hold it, bytes beside a path. */
    private Optional<JsonNode> part(JsonNode image) {
        JsonNode bytes = image.isBinary() ? image : image.path("bytes");
        Optional<String> url = bytes.isBinary()
                ? Optional.of(asData(bytes.binaryValue()))
                : url(
                        image.isObject()
                                ? image.path("url").asString(image.path("path").asString(""))
                                : image.asString(""));
        return url.map(address -> {
            ObjectNode part = Json.MAPPER.createObjectNode().put("type", "image_url");
            part.putObject("image_url").put("url", address);
            return part;
        });
    }

    private Optional<String> url(String written) {
        if (!isLocal(written)) {
            return Optional.of(written);
        }
        String path = written.replaceFirst("^file://", "");
        if (embed) {
            try {
                return Optional.of(asData(TextFiles.bytes(dataset.resolveSibling(path), MAX_BYTES)));
            } catch (InputException | InvalidPathException e) {
                throw new BadRow("an image cannot be read. " + e.getMessage());
            }
        }
        if (path.startsWith("/")) {
            return Optional.of("file://" + path);
        }
        remarks.add("An image that is named by a relative path was left out of %s. Add --embed-images to send it.");
        return Optional.empty();
    }

    private static boolean isLocal(String url) {
        return !url.regionMatches(true, 0, "data:", 0, 5) && !url.matches("(?is)https?://.*");
    }

    private static String asData(byte[] image) {
        String start = new String(image, 0, Math.min(12, image.length), ISO_8859_1);
        String type = start.contains("PNG")
                ? "png"
                : start.startsWith("GIF") ? "gif" : start.endsWith("WEBP") ? "webp" : "jpeg";
        return "data:image/" + type + ";base64," + Base64.getEncoder().encodeToString(image);
    }
}
