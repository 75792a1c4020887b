package dev.paceproof.engine.download;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.identity.FileHashes;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.Globs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Pins a model's name to a commit and its files: by the hub's list, or without the hub, by what the cache holds. */
public record ModelListing(Hub hub, Home home, Consumer<String> say) {
    private static final int MOST_FILES = 2000;

    /** Other copies of the same weights, and what no engine reads. */
    private static final Pattern NOT_NEEDED = Pattern.compile(
            "(?i)(.*/)?\\..*|(original|onnx|openvino|coreml|metal|runs|figures|assets)/.*|consolidated.*|.*\\.(md|png|jpe?g|gif|pdf|onnx|h5|msgpack|ot|tflite)");

    private static final Pattern OLDER_FORMATS = Pattern.compile("(?i).*\\.(bin|pt|pth|gguf)");

    public HubModel pin(String repository, String revision, List<String> globs) {
        try {
            HubModel whole = list(repository, revision);
            SortedMap<String, HubModel.File> files = new TreeMap<>(whole.files());
            if (globs.isEmpty()) {
                keepUsual(repository, files);
            }
            for (String glob : globs) {
                if (files.keySet().stream().noneMatch(name -> Globs.matches(glob, name))) {
                    throw new InputException("hub_files: " + glob + " matches no file of " + repository + ". It has "
                            + Format.shortened(String.join(", ", files.keySet()), 400) + ".");
                }
            }
            files.keySet()
                    .removeIf(name -> !globs.isEmpty() && globs.stream().noneMatch(glob -> Globs.matches(glob, name)));
            if (files.isEmpty() || files.size() > MOST_FILES) {
                throw new InputException(repository + " has no files, or more than the limit of " + MOST_FILES
                        + ". Choose some with hub_files.");
            }
            if (files.values().stream().anyMatch(file -> file.hash().isEmpty())) {
                throw new IOException("it gives no hash for some files; set HF_ENDPOINT to a hub that does");
            }
            return new HubModel(repository, whole.commit(), files);
        } catch (IOException e) {
            throw new InputException(
                    Secrets.maskText("The model " + repository + "@" + revision + " is not in " + hub.cache()
                            + ", and cannot be had from " + hub.endpoint() + ": " + e.getMessage() + "."),
                    e);
        }
    }

    private static void keepUsual(String repository, SortedMap<String, HubModel.File> files) {
        files.keySet().removeIf(NOT_NEEDED.asMatchPredicate());
        if (files.keySet().stream().anyMatch(name -> name.endsWith(".safetensors"))) {
            files.keySet().removeIf(OLDER_FORMATS.asMatchPredicate());
        }
        List<String> quantizations = files.keySet().stream()
                .filter(name -> name.endsWith(".gguf"))
                .map(name -> name.replaceAll("\\d+-of-\\d+", "*"))
                .distinct()
                .toList();
        if (quantizations.size() > 1) {
            throw new InputException(repository + " has several GGUF files. Choose one with hub_files: "
                    + Format.shortened(String.join(", ", quantizations), 400) + ".");
        }
    }

    /** A commit's list never changes, so it is asked for once. */
    private HubModel list(String repository, String revision) throws IOException {
        Path remembered = home.models()
                .resolve("hub/" + Sha256.of(repository + "@" + revision).substring(0, 24) + ".json");
        if (Files.exists(remembered) && revision.matches("[0-9a-f]{40}")) {
            return Json.MAPPER.readValue(remembered, HubModel.class);
        }
        try {
            HubModel model = fromHub(repository, revision);
            StateFiles.replace(remembered, Json.pretty(model));
            return model;
        } catch (IOException e) {
            Optional<String> cached = new ModelCache(hub).commitOf(repository, revision);
            if (cached.isEmpty() && !Files.exists(remembered)) {
                throw e;
            }
            HubModel model = Files.exists(remembered)
                    ? Json.MAPPER.readValue(remembered, HubModel.class)
                    : fromCache(repository, cached.orElseThrow());
            if (!hub.offline()) {
                say.accept(Secrets.maskText("The hub gave no list for " + repository + " (" + e.getMessage()
                        + "), so commit " + model.commit() + " from the cache is used."));
            }
            return model;
        }
    }

    private HubModel fromHub(String repository, String revision) throws IOException {
        JsonNode listing = hub.listing("models", repository, revision);
        SortedMap<String, HubModel.File> files = new TreeMap<>();
        for (JsonNode file : listing.path("siblings")) {
            files.put(
                    file.path("rfilename").asString(""),
                    new HubModel.File(
                            file.path("size").asLong(0),
                            file.at("/lfs/sha256").asString(file.path("blobId").asString(""))));
        }
        String commit = listing.path("sha").asString("");
        if (!commit.matches("[0-9a-f]{40}")) {
            throw new IOException("the hub's answer names no commit");
        }
        // Some mirrors give only names in the list, and sizes and hashes in the tree.
        if (files.values().stream().anyMatch(file -> file.hash().isEmpty())) {
            for (JsonNode file : hub.tree(repository, commit)) {
                files.replace(
                        file.path("path").asString(""),
                        new HubModel.File(
                                file.path("size").asLong(0),
                                file.at("/lfs/oid").asString(file.path("oid").asString(""))));
            }
        }
        return new HubModel(repository, commit, files);
    }

    /** A blob is named by its hash. */
    private HubModel fromCache(String repository, String commit) throws IOException {
        Path snapshot = new ModelCache(hub).snapshot(repository, commit);
        SortedMap<String, HubModel.File> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(snapshot)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                String blob = file.toRealPath().getFileName().toString();
                files.put(
                        snapshot.relativize(file).toString(),
                        new HubModel.File(
                                Files.size(file),
                                blob.matches("[0-9a-f]{40}|[0-9a-f]{64}") ? blob : new FileHashes(home).of(file)));
            }
        }
        return new HubModel(repository, commit, files);
    }
}
