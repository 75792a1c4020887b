package dev.paceproof.campaign.manifest;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.CampaignReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A campaign as one ZIP file that names no path of a host: its file, its source, its suites and its dataset. Weights are only named. */
public final class Bundle {
    public static final String FILE = "campaign.json";
    public static final String MANIFEST = "manifest.json";
    public static final String WEIGHTS = "weights";
    static final int MAX_FILE_BYTES = 1 << 20;
    private static final String PACK = "source.pack";
    private static final String SOURCE = "source";

    private Bundle() {}

    public static byte[] pack(CampaignFile campaign, Home home) throws IOException, InterruptedException {
        if (!Secrets.mask(campaign.spec(), campaign.spec().seed())
                .equals(campaign.spec().withSides(List.of(withRepo(campaign, Secrets.mask(campaign.baseline())))))) {
            throw new InputException(
                    campaign.file()
                            + " holds a secret. A campaign is public, and its engines are strangers' code. Take the secret out.");
        }
        Commit commit = Commit.of(campaign.origin().source(), home);
        try (Scratch scratch = Scratch.create(home)) {
            ObjectNode document = CampaignReader.document(Settings.of(campaign.file()));
            document.remove(List.of("baseline", "$schema"));
            document.set("source", Json.MAPPER.valueToTree(new Source(SOURCE, commit.hash())));
            document.set("engine", engine(campaign));
            Build build = campaign.origin().build();
            document.withObjectProperty("build")
                    .put("image", build.baseImage())
                    .set("toolchain", Json.MAPPER.valueToTree(build.toolchain()));
            String dataset = campaign.spec().workload().prompts().dataset();
            if (dataset != null) {
                Path copy = DatasetFiles.copyInto(Path.of(dataset), scratch.folder("files/dataset"));
                // The rows go with the bundle, so nobody who reads it asks the hub, or a later release, for them.
                document.withObjectProperty("workload")
                        .put("dataset", scratch.root().relativize(copy).toString())
                        .remove(
                                document.path("workload").has("hub_dataset")
                                        ? List.of("hub_dataset", "dataset_revision", "dataset_subset", "dataset_split")
                                        : List.of("preset"));
            }
            if (document.at("/checks/suites") instanceof ArrayNode suites) {
                for (int i = 0; i < suites.size(); i++) {
                    String suite = suites.get(i).asString();
                    suites.set(i, suite.startsWith("/") ? attach(suite, "suite-" + i, scratch) : suite);
                }
            }
            Files.writeString(scratch.root().resolve(FILE), Json.pretty(document));
            Files.write(scratch.root().resolve(PACK), commit.pack());
            return Archives.pack(scratch.root());
        }
    }

    /** The repository's address may hold a password, and is no part of a bundle. */
    private static Side withRepo(CampaignFile campaign, Side masked) {
        return campaign.baseline()
                .from(campaign.origin().from(masked.origin().orElseThrow().source()));
    }

    private static ObjectNode engine(CampaignFile campaign) {
        Side side = campaign.baseline();
        ObjectNode engine = Json.MAPPER
                .createObjectNode()
                .put("model", side.model())
                .put("start_timeout", side.startTimeoutMs() + "ms")
                .put("gpus", campaign.origin().gpus())
                .put("shm_size", campaign.origin().shmBytes() + "B");
        engine.set("command", Json.MAPPER.valueToTree(side.command()));
        engine.set("env", Json.MAPPER.valueToTree(side.env()));
        engine.set(
                "weights",
                Json.MAPPER.valueToTree(side.weights().stream()
                        .map(path -> Build.weightPlace(path).substring(1))
                        .toList()));
        HubModel model = side.hosting().hubModel();
        if (model != null) {
            engine.put("hub_model", model.id())
                    .set(
                            "hub_files",
                            Json.MAPPER.valueToTree(model.files().keySet().stream()
                                    .map(name -> name.replaceAll("\\d+(?=-of-\\d)", "*"))
                                    .distinct()
                                    .toList()));
        }
        return engine.put("price_per_hour", side.hosting().pricePerHour()).removeNulls();
    }

    private static String attach(String path, String folder, Scratch scratch) throws IOException {
        Path file = Path.of(path);
        return scratch.root()
                .relativize(Files.copy(file, scratch.folder("files/" + folder).resolve(file.getFileName())))
                .toString();
    }

    /** Gives the campaign's file. The source becomes a git repository beside it. */
    public static Path unpack(InputStream bundle, Path folder, boolean checkedOut)
            throws IOException, InterruptedException {
        Archives.unpack(bundle, folder);
        // Git would obey a repository's own settings and hooks.
        if (Files.exists(folder.resolve(SOURCE))
                || Files.exists(folder.resolve(WEIGHTS))
                || !Files.exists(folder.resolve(FILE))
                || !Files.exists(folder.resolve(PACK))) {
            throw new Archives.Malformed("it is no campaign's bundle");
        }
        String commit = Json.parsed(Files.readString(folder.resolve(FILE)))
                .map(file -> file.at("/source/commit").asString(""))
                .orElse("");
        Commit.unpack(Files.readAllBytes(folder.resolve(PACK)), commit, folder.resolve(SOURCE), checkedOut);
        Files.delete(folder.resolve(PACK));
        Files.createDirectory(folder.resolve(WEIGHTS));
        return folder.resolve(FILE);
    }
}
