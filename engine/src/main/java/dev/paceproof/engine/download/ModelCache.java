package dev.paceproof.engine.download;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.identity.FileHashes;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Models in the Hugging Face cache, laid out as its own client does, so that neither downloads what the other has. */
public record ModelCache(Hub hub) {
    private Path repository(String name) {
        return hub.cache().toAbsolutePath().resolve("models--" + name.replace("/", "--"));
    }

    Path snapshot(String name, String commit) {
        return repository(name).resolve("snapshots").resolve(commit);
    }

    /** Where the model is, once it has been fetched. */
    public Path folder(HubModel model) {
        return snapshot(model.repository(), model.commit());
    }

    /** The side's own weights, and its hub model's folder. */
    public List<String> weightsOf(Side side) {
        return Stream.concat(
                        side.weights().stream(),
                        Stream.ofNullable(side.hosting().hubModel())
                                .map(model -> folder(model).toString()))
                .toList();
    }

    /** The commit that a branch or a tag had when it was last fetched. */
    Optional<String> commitOf(String name, String revision) {
        return Optional.of(
                        revision.matches("[0-9a-f]{40}")
                                ? revision
                                : SystemText.ofFile(repository(name)
                                                .resolve("refs")
                                                .resolve(revision)
                                                .toString())
                                        .strip())
                .filter(commit -> commit.matches("[0-9a-f]{40}") && Files.isDirectory(snapshot(name, commit)));
    }

    public long missingBytes(HubModel model) {
        return model.files().entrySet().stream()
                .filter(file -> !Files.exists(folder(model).resolve(file.getKey())))
                .mapToLong(file -> file.getValue().bytes())
                .sum();
    }

    /** Downloads what is missing, and holds every file to its pinned hash. */
    public void fetch(HubModel model, Home home, Consumer<String> say) throws InterruptedException {
        try (MachineLock _ = MachineLock.acquire(
                home.models().resolve("hub/.lock"), _ -> say.accept("Waiting for another download of a model."))) {
            if (missingBytes(model) > 0) {
                say.accept("Downloading " + Format.bytes(missingBytes(model)) + " of " + model.repository() + " into "
                        + hub.cache() + ".");
            }
            for (Map.Entry<String, HubModel.File> file : model.files().entrySet()) {
                Path link = folder(model).resolve(file.getKey()).normalize();
                if (!link.startsWith(folder(model))
                        || !model.commit().matches("\\w+")
                        || !file.getValue().hash().matches("\\w+")) {
                    throw new IOException("it names a file outside its folder");
                }
                if (!Files.exists(link)) {
                    download(model, file.getKey(), file.getValue(), link);
                }
                if (!matches(link, file.getValue(), home)) {
                    throw new InputException(link + " is not the file that " + model.id() + " has. Delete "
                            + link.toRealPath() + ", and it is downloaded again.");
                }
            }
        } catch (IOException e) {
            throw new InputException(
                    Secrets.maskText(
                            "The model " + model.id() + " cannot be had from " + hub.endpoint() + ": " + e.getMessage()
                                    + ". What arrived is kept. HF_TOKEN, HF_ENDPOINT, HF_HOME and HTTPS_PROXY are honoured."),
                    e);
        }
    }

    private void download(HubModel model, String name, HubModel.File file, Path link)
            throws IOException, InterruptedException {
        Path blob = Files.createDirectories(repository(model.repository()).resolve("blobs"))
                .resolve(file.hash());
        if (!Files.exists(blob)) {
            if (hub.offline()) {
                throw new IOException("HF_HUB_OFFLINE is set, and " + name + " is not in the cache");
            }
            URI url = hub.url(model.repository() + "/resolve/" + model.commit() + "/"
                    + Hub.encoded(name).replace("%2F", "/"));
            Downloader downloader = new Downloader(hub.connections(), SetupProgress.SILENT, Duration.ofSeconds(1));
            if (isLarge(file)) {
                downloader.fetch(url, new PinnedFile(name, file.bytes(), file.hash()), blob);
            } else {
                downloader.fetchWhole(url, file.bytes() + 1, blob);
            }
        }
        Files.deleteIfExists(link);
        Files.createSymbolicLink(
                link, Files.createDirectories(requireNonNull(link.getParent())).relativize(blob));
    }

    private static boolean isLarge(HubModel.File file) {
        return file.hash().length() == 64;
    }

    private static boolean matches(Path path, HubModel.File file, Home home) throws IOException {
        if (Files.size(path) != file.bytes()) {
            return false;
        }
        if (isLarge(file)) {
            return new FileHashes(home).of(path).equals(file.hash());
        }
        try {
            MessageDigest git = MessageDigest.getInstance("SHA-1");
            git.update(("blob " + file.bytes() + "\0").getBytes(UTF_8));
            return HexFormat.of()
                    .formatHex(git.digest(Files.readAllBytes(path)))
                    .equals(file.hash());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-1", e);
        }
    }
}
