package dev.paceproof.trial.datasets;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.download.Downloader;
import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.PinnedFile;
import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.DatasetSources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;

/** Downloads one split of a Hugging Face dataset, once. Its folder is named for the commit, so a branch that moves gets another. */
record HubDataset(DatasetSources.HubName name, Hub hub, Path cache, Consumer<String> say) {
    private static final long MAX_BYTES = 64L << 30;

    Path fetch() {
        Path repository = cache.resolve(name.repository().replace("/", "--"));
        Path remembered =
                repository.resolve("revision-" + Sha256.of(name.revision()).substring(0, 16) + ".json");
        try {
            JsonNode listing = listing(remembered);
            String commit = listing.path("sha").asString("");
            if (!commit.matches("\\w{1,64}")) {
                throw new IOException("the hub's answer names no commit");
            }
            Map<String, JsonNode> files = new TreeMap<>();
            listing.path("siblings")
                    .forEach(file -> files.put(file.path("rfilename").asString(""), file));
            List<String> chosen = new HubSplits(name, listing.path("cardData")).choose(List.copyOf(files.keySet()));
            long bytes = chosen.stream()
                    .mapToLong(
                            file -> requireNonNull(files.get(file)).path("size").asLong(0))
                    .sum();
            if (bytes > MAX_BYTES || chosen.size() > DatasetFiles.MAX_SHARDS) {
                throw new InputException(
                        "That split of %s is beyond the limit of 64 GiB or 10,000 files. Download some of its files, and name their folder with --dataset."
                                .formatted(name.repository()));
            }
            Path folder = repository.resolve(
                    commit + "-" + Sha256.of(String.join("\n", chosen)).substring(0, 8));
            Files.createDirectories(folder);
            for (int i = 0; i < chosen.size(); i++) {
                // Numbered, since the hub's own names could lead out of the folder, or be taken for other splits.
                Path target = folder.resolve(
                        "%05d%s".formatted(i, chosen.get(i).replaceFirst("(?s).*?((\\.\\w+)(\\.(gz|zstd?))?)$", "$1")));
                if (!Files.exists(target)) {
                    say.accept("Downloading %s of %s (file %d of %d, %s in all)."
                            .formatted(chosen.get(i), name.repository(), i + 1, chosen.size(), Format.bytes(bytes)));
                    download(commit, chosen.get(i), requireNonNull(files.get(chosen.get(i))), target);
                }
            }
            Files.writeString(remembered, listing.toString());
            return folder;
        } catch (IOException | PatternSyntaxException | InvalidPathException e) {
            throw new InputException(
                    Secrets.maskText(
                            "The dataset %s cannot be had from %s: %s. HF_ENDPOINT, HF_TOKEN, HTTPS_PROXY and SSL_CERT_FILE are honoured, and --dataset reads a copy of your own."
                                    .formatted(name.repository(), hub.endpoint(), e.getMessage())),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException(
                    "The download of " + name.repository() + " was stopped. What arrived is kept for the next try.", e);
        }
    }

    /** What the revision held when it was last downloaded stands for a commit, and while the hub cannot be reached. */
    private JsonNode listing(Path remembered) throws IOException {
        boolean known = Files.exists(remembered);
        if (known && (hub.offline() || name.revision().matches("\\p{XDigit}{40}"))) {
            return Json.MAPPER.readTree(remembered);
        }
        try {
            return hub.listing("datasets", name.repository(), name.revision());
        } catch (IOException e) {
            if (!known || e instanceof Hub.Refusal) {
                throw e;
            }
            say.accept("The hub cannot be reached, so the copy of " + name.repository()
                    + " that was downloaded before is used.");
            return Json.MAPPER.readTree(remembered);
        }
    }

    private void download(String commit, String file, JsonNode described, Path target)
            throws IOException, InterruptedException {
        URI url = hub.url("datasets/" + name.repository() + "/resolve/" + commit + "/"
                + Hub.encoded(file).replace("%2F", "/"));
        Downloader downloader = new Downloader(hub.connections(), SetupProgress.SILENT, Duration.ofSeconds(1));
        String sha256 = described.at("/lfs/sha256").asString("");
        if (sha256.isEmpty()) {
            downloader.fetchWhole(url, MAX_BYTES, target);
        } else {
            downloader.fetch(
                    url,
                    new PinnedFile(
                            file,
                            described
                                    .at("/lfs/size")
                                    .asLong(described.path("size").asLong(0)),
                            sha256),
                    target);
        }
    }
}
