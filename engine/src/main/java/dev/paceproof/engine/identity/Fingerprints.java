package dev.paceproof.engine.identity;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads what a side is made of, before it starts. */
public final class Fingerprints {
    private final Home home;
    private final FileHashes hashes;
    private final Map<String, String> inherited;

    public Fingerprints(Home home) {
        this(home, System.getenv());
    }

    Fingerprints(Home home, Map<String, String> inherited) {
        this.home = home;
        this.hashes = new FileHashes(home);
        this.inherited = inherited;
    }

    /**
     * The key does not depend on the side's name, on any secret, or on the terminal that Paceproof was started from.
     *
     * @throws InputException if the program, a weight or a source is missing or unreadable
     */
    public Fingerprint of(Side side) {
        return switch (side.source()) {
            case SideSource.Url url -> new Fingerprint(Sha256.of(Secrets.maskText(url.address())), declared(side));
            // Only a dry run asks before the build.
            case SideSource.Unbuilt _ -> new Fingerprint(Sha256.of(Json.pretty(Secrets.mask(side))), declared(side));
            case SideSource.Command _, SideSource.Container _, SideSource.Built _ -> ofLaunched(side);
        };
    }

    private Fingerprint ofLaunched(Side side) {
        Image image = side.image().orElse(null);
        // An image's process inherits nothing.
        Map<String, String> environment = new HashMap<>(image == null ? inherited : Map.of());
        IgnoredVariables.removeFrom(environment);
        Sides.applyEnvironment(side, environment);
        SortedMap<String, String> files = image == null ? files(side, environment) : files(side, image);
        SortedMap<String, String> masked = Secrets.maskEnvironment(environment);
        masked.values().removeIf(Secrets.MASK::equals);
        String key = ListHash.of(List.of(
                image == null ? side.directory() : Json.pretty(image),
                ListHash.of(Secrets.maskArguments(side.command())),
                hash(masked),
                hash(files)));
        Hosting hosting = Secrets.mask(side).hosting().identifying();
        return new Fingerprint(
                hosting.equals(Hosting.PLAIN) ? key : ListHash.of(List.of(key, Json.pretty(hosting))), files);
    }

    private SortedMap<String, String> files(Side side, Map<String, String> environment) {
        SortedMap<String, String> files = new TreeMap<>();
        List<List<String>> commands = Stream.concat(
                        side.commands().stream(),
                        Stream.of(side.hosting().before()).filter(words -> !words.isEmpty()))
                .toList();
        commands.forEach(command -> add(files, side, "executable", Sides.program(side, command, environment)));
        if (!side.hosting().after().isEmpty()) {
            Path _ = Sides.program(side, side.hosting().after(), environment);
        }
        files.putAll(declared(side));
        for (Path file : commands.stream()
                .flatMap(command -> NamedFiles.in(command, Path.of(side.directory())).stream())
                .toList()) {
            if (Stream.of("executable ", "weights ", "sources ").noneMatch(role -> files.containsKey(role + file))) {
                add(files, side, "argument", file);
            }
        }
        return files;
    }

    /** A mount can be large or written to, so only its path counts. */
    private SortedMap<String, String> files(Side side, Image image) {
        image.mounts().stream()
                .filter(mount -> !Files.exists(Path.of(mount.source())))
                .findFirst()
                .ifPresent(mount -> {
                    throw new InputException(
                            side.name() + ": the mount " + mount.source() + " does not exist. Correct the path.");
                });
        SortedMap<String, String> files = declared(side);
        files.put("image " + image.place(), image.digest().substring("sha256:".length()));
        return files;
    }

    /** A server behind a URL may have other files than those named here. */
    private SortedMap<String, String> declared(Side side) {
        SortedMap<String, String> files = new TreeMap<>();
        if (side.launched()) {
            side.weights().forEach(path -> add(files, side, "weights", Path.of(path)));
            side.sources().forEach(path -> add(files, side, "sources", Path.of(path)));
        }
        HubModel model = side.hosting().hubModel();
        if (model != null) {
            // The files themselves are held to these hashes before the first launch.
            files.put("model " + model.id(), Sha256.of(Json.pretty(model.files())));
        }
        if (side.artifact() != null) {
            add(files, side, "artifact", Path.of(side.artifact()));
        }
        return files;
    }

    private void add(SortedMap<String, String> files, Side side, String role, Path path) {
        files.put(role + " " + path.normalize(), hash(side, role, path));
    }

    /** The hash by which a fingerprint knows a file or a folder. */
    public String hash(Path path) throws IOException {
        return Files.isDirectory(path) ? FolderHash.of(path, home, hashes) : hashes.of(path);
    }

    private String hash(Side side, String role, Path path) {
        try {
            if (Files.isDirectory(path) || Files.isRegularFile(path)) {
                return hash(path);
            }
        } catch (IOException e) {
            throw new InputException(
                    side.name() + ": " + role + " " + path + " cannot be read (" + e + "). Check its permissions.", e);
        }
        throw new InputException(
                side.name() + ": " + role + " " + path + " is not a file or folder. Correct the path.");
    }

    private static String hash(SortedMap<String, String> byName) {
        return ListHash.of(byName.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toList());
    }
}
