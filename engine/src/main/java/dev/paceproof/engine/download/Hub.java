package dev.paceproof.engine.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The Hugging Face hub, as its own client's variables describe it. */
public record Hub(Map<String, String> environment) {
    private static final int MAX_LISTING_BYTES = 64 << 20;

    /** The hub was reached, and gave no list. */
    public static final class Refusal extends IOException {
        Refusal(String why) {
            super(why);
        }
    }

    public String endpoint() {
        return setting("HF_ENDPOINT").orElse("https://huggingface.co").replaceAll("/+$", "");
    }

    /** The path is already encoded. */
    public URI url(String path) throws IOException {
        try {
            return new URI(endpoint() + "/" + path);
        } catch (URISyntaxException e) {
            throw new IOException("HF_ENDPOINT is not an address", e);
        }
    }

    public static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A revision's commit and files. The kind is {@code models} or {@code datasets}. */
    public JsonNode listing(String kind, String repository, String revision) throws IOException {
        return ask("api/" + kind + "/" + repository + "/revision/" + encoded(revision) + "?blobs=true");
    }

    /** The first page of a model's files, each with its size and hash. */
    JsonNode tree(String repository, String commit) throws IOException {
        return ask("api/models/" + repository + "/tree/" + commit + "?recursive=true");
    }

    private JsonNode ask(String path) throws IOException {
        if (offline()) {
            throw new IOException("HF_HUB_OFFLINE is set, and it has not been downloaded");
        }
        HttpURLConnection answer = connections().get(url(path), 0);
        try {
            int status = answer.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) {
                throw new Refusal("HTTP " + status
                        + (status / 100 == 4
                                ? "; check its name and revision, and for a private or gated one, set HF_TOKEN"
                                : ""));
            }
            return Json.parsed(new String(answer.getInputStream().readNBytes(MAX_LISTING_BYTES), UTF_8))
                    .orElseThrow(() -> new Refusal("the hub's answer is not JSON"));
        } finally {
            answer.disconnect();
        }
    }

    public boolean offline() {
        return setting("HF_HUB_OFFLINE")
                .filter(value -> value.matches("(?i)1|true|yes|on"))
                .isPresent();
    }

    /** They send the token to the hub itself, and to no host that it redirects to. */
    public Connections connections() throws IOException {
        Path saved = home().resolve("token");
        Optional<String> token = setting("HF_TOKEN")
                .or(() -> Files.isRegularFile(saved) ? Optional.of(TextFiles.read(saved, 4096)) : Optional.empty());
        return new Connections(
                environment,
                url("").resolve("/").toString(),
                token.map(String::strip).filter(text -> text.matches("[!-~]+")).orElse(null));
    }

    /** Where its own client keeps what it has downloaded. */
    public Path cache() {
        return setting("HF_HUB_CACHE").map(Path::of).orElse(home().resolve("hub"));
    }

    private Path home() {
        return Path.of(setting("HF_HOME")
                .or(() -> setting("XDG_CACHE_HOME").map(cache -> cache + "/huggingface"))
                .orElse(setting("HOME").orElse(System.getProperty("user.home")) + "/.cache/huggingface"));
    }

    private Optional<String> setting(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }
}
