package dev.paceproof.engine.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.evidence.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The layout in which a state folder keeps the images that it has built. */
public record BuiltImages(Home home) {
    private static final String INDEX = "index.json";

    private Path blobs() {
        return home.layout().resolve("blobs/sha256");
    }

    private List<Path> allBlobs() {
        return Stream.of(requireNonNullElse(
                        blobs().toFile().listFiles((_, name) -> name.matches("[0-9a-f]{64}")), new File[0]))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    /** False where nothing was ever built. The index goes first, so that every image that the copy lists is whole. */
    public boolean copyTo(Home other) throws IOException {
        if (!Files.exists(home.layout().resolve(INDEX))) {
            return false;
        }
        Path folder = Files.createDirectories(new BuiltImages(other).blobs());
        for (String name : List.of(INDEX, "oci-layout")) {
            Files.copy(home.layout().resolve(name), other.layout().resolve(name));
        }
        for (Path blob : allBlobs()) {
            Files.copy(blob, folder.resolve(blob.getFileName()));
        }
        return true;
    }

    /** The blobs from before that time which belong to no newer image, and to none of those to keep. */
    public List<Path> unused(Instant before, Set<String> keptDigests) throws IOException {
        Set<Path> needed = new HashSet<>();
        List<Path> old = new ArrayList<>();
        for (Path blob : allBlobs()) {
            if (Files.getLastModifiedTime(blob).toInstant().isBefore(before)
                    && !keptDigests.contains("sha256:" + blob.getFileName())) {
                old.add(blob);
            } else if (Files.size(blob) < 1 << 20) {
                Json.parsed(new String(Files.readAllBytes(blob), UTF_8)).stream()
                        .flatMap(manifest -> manifest.findValuesAsString("digest").stream())
                        .forEach(digest -> needed.add(blobs().resolve(digest.replaceAll("sha256:|\\W", ""))));
            }
        }
        return old.stream().filter(blob -> !needed.contains(blob)).toList();
    }

    /** Takes the images whose manifests are gone off the index. */
    public void dropMissing() throws IOException, InterruptedException {
        Path file = home.layout().resolve(INDEX);
        if (Files.exists(file)) {
            try (MachineLock _ = MachineLock.acquire(home.layout().resolve(".lock"), _ -> {})) {
                ObjectNode index = Json.MAPPER.readTree(file).asObject();
                index.withArrayProperty("manifests")
                        .removeIf(entry -> !Files.exists(blobs().resolve(
                                        entry.path("digest").asString("").replace("sha256:", ""))));
                StateFiles.replace(file, index.toString());
            }
        }
    }
}
