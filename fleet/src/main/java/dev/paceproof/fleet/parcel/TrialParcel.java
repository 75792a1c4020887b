package dev.paceproof.fleet.parcel;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A trial as it is sent to a worker. Its dataset, patches and commits go with it. Its programs and weights are too large to, and must be at the
 * same paths on the worker.
 *
 * @param judgeVersion a parcel of the first release has none, and means 1
 * @param weightHashes by path, where the sender vouches for them
 */
public record TrialParcel(TrialSpec spec, int judgeVersion, SortedMap<String, String> weightHashes) {
    private static final String FILE = "trial.json";

    public TrialParcel {
        judgeVersion = judgeVersion == 0 ? 1 : judgeVersion;
    }

    /** A campaign's. Its weights are links in the server's folder, and its older images may name the server's layout. */
    public static TrialParcel ofCampaign(TrialSpec spec, int judgeVersion, String repository, Home home)
            throws IOException {
        SortedMap<String, String> hashes = new TreeMap<>();
        HostPaths places = new HostPaths(spec)
                .images(image -> image.startsWith(Image.LAYOUT) ? repository + "@" + Image.digestOf(image) : image)
                .weights(link -> {
                    Path path = Files.readSymbolicLink(Path.of(link)).normalize();
                    hashes.put(path.toString(), new Fingerprints(home).hash(path));
                    return path.toString();
                });
        return new TrialParcel(places.spec(), judgeVersion, hashes);
    }

    /** An operator's own job. */
    public static TrialParcel ofJob(TrialSpec spec, int judgeVersion) {
        spec.possibleSides().stream()
                .filter(side -> !side.launched())
                .findFirst()
                .ifPresent(side -> {
                    throw new InputException(
                            side.name()
                                    + " is a URL, and a worker launches every side on its own host. Give a command or an image, or leave out --fleet.");
                });
        TrialSpec masked = Secrets.mask(spec, spec.seed());
        if (!new HostPaths(withoutRepos(masked)).spec().equals(new HostPaths(withoutRepos(spec)).spec())) {
            throw new InputException(
                    "This job holds a secret, which would be stored on its way to a worker. Set it in the worker's environment, which engines inherit.");
        }
        return new TrialParcel(spec, judgeVersion, new TreeMap<>());
    }

    /** A repository's address may hold a password, and does not travel. */
    private static TrialSpec withoutRepos(TrialSpec spec) {
        return spec.withEachSide(side -> side.origin()
                .map(origin ->
                        side.from(origin.from(new Source("", origin.source().commit()))))
                .orElse(side));
    }

    public byte[] pack(Home home) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            return Files.readAllBytes(pack(home, scratch.root().resolve("trial.zip")));
        }
    }

    /** Gives the file. */
    public Path pack(Home home, Path file) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            HostPaths places = new HostPaths(spec)
                    .files(path -> attach(Path.of(path), scratch))
                    .sources(new Sources(home, scratch.root())::attach);
            Json.MAPPER.writeValue(
                    scratch.root().resolve(FILE), new TrialParcel(places.spec(), judgeVersion, weightHashes));
            return Archives.pack(scratch.root(), file);
        }
    }

    /** Its folder in the parcel is its hash. */
    private static String attach(Path file, Scratch scratch) throws IOException {
        if (!Files.exists(file) || DatasetFiles.sizeBytes(file) > Archives.MOST_BYTES) {
            throw new InputException(file + " cannot go to a worker: it is missing, or past the limit of 1 GiB.");
        }
        return scratch.root()
                .relativize(DatasetFiles.copyInto(file, scratch.folder(DatasetFiles.hash(file))))
                .toString();
    }

    /** As it travels, with its files named from the parcel's root. */
    public static TrialParcel read(InputStream parcel, Path folder) throws IOException {
        Archives.unpack(parcel, folder);
        try {
            TrialParcel sent = Json.MAPPER.readValue(folder.resolve(FILE), TrialParcel.class);
            requireNonNull(sent.spec().sides().getFirst().name());
            return sent;
        } catch (RuntimeException e) {
            throw new IOException("it holds no trial", e);
        }
    }

    /** Gives the trial as it runs on this host, for as long as the folder stays. */
    public static TrialParcel unpack(byte[] parcel, Path folder, Home home) throws IOException, InterruptedException {
        TrialParcel sent = read(new ByteArrayInputStream(parcel), folder);
        for (Map.Entry<String, String> weight : sent.weightHashes().entrySet()) {
            Path path = Path.of(weight.getKey());
            if (!Files.exists(path) || !new Fingerprints(home).hash(path).equals(weight.getValue())) {
                throw new IOException("this host does not have the campaign's weights at " + path);
            }
        }
        TrialSpec spec = new HostPaths(sent.spec())
                .files(name -> folder.resolve(name).toString())
                .directories(path -> Files.isDirectory(Path.of(path)) ? path : folder.toString())
                .sources(new Sources(home, folder)::restore)
                .spec();
        return new TrialParcel(spec, sent.judgeVersion(), sent.weightHashes());
    }
}
