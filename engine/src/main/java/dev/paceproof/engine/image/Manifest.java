package dev.paceproof.engine.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The digests of an image's configuration and of its layers, lowest first. */
record Manifest(String config, List<String> layers, JsonNode document) {
    static final int LIMIT_BYTES = 4 << 20;

    interface Documents {
        JsonNode read(String digest) throws IOException;
    }

    /** Follows an index to the image for Linux on this processor. */
    static Manifest find(String digest, Documents documents) throws IOException {
        JsonNode document = documents.read(digest);
        if (document.has("manifests")) {
            JsonNode own = document.path("manifests")
                    .valueStream()
                    .filter(entry -> entry.at("/platform/os").asString("linux").equals("linux")
                            && entry.at("/platform/architecture")
                                    .asString(architecture())
                                    .equals(architecture()))
                    .findFirst()
                    .orElseThrow(() -> new IOException("it has no image for linux/" + architecture()));
            document = documents.read(own.path("digest").asString(""));
        }
        if (!document.path("layers").isArray()) {
            throw new IOException("that digest is not a manifest's. `skopeo inspect` shows the right one");
        }
        return new Manifest(
                document.at("/config/digest").asString(""),
                document.path("layers")
                        .valueStream()
                        .map(layer -> layer.path("digest").asString(""))
                        .toList(),
                document);
    }

    static String architecture() {
        return System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
    }

    /** A digest becomes part of a path, so nothing else may pass for one. */
    static String hex(String digest) throws IOException {
        if (!digest.matches("sha256:[0-9a-f]{64}")) {
            throw new IOException("it names a blob by " + Format.quoted(digest) + ", which is no SHA-256 digest");
        }
        return digest.substring("sha256:".length());
    }

    static JsonNode json(Path file) throws IOException {
        if (Files.size(file) > LIMIT_BYTES) {
            throw new IOException("a manifest or configuration is past the limit of 4 MiB");
        }
        return Json.parsed(new String(Files.readAllBytes(file), UTF_8))
                .orElseThrow(() -> new IOException("a manifest or configuration is not JSON"));
    }
}
