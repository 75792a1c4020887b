package dev.paceproof.engine.download;

import dev.paceproof.evidence.input.TextFiles;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The Hugging Face hub, as its own client's variables describe it. */
public record Hub(Map<String, String> environment) {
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
