package dev.paceproof.engine.identity;

import dev.paceproof.core.evidence.Sha256;
import dev.paceproof.core.identity.Fingerprint;
import dev.paceproof.core.identity.Secrets;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.spec.Side;
import dev.paceproof.engine.home.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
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
        String url = side.url();
        if (url != null) {
            return new Fingerprint(Sha256.of(Secrets.maskText(url)), new TreeMap<>());
        }
        Map<String, String> environment = new HashMap<>(inherited);
        environment.keySet().removeIf(ShellNoise::is);
        Sides.applyEnvironment(side, environment);
        SortedMap<String, String> files = files(side, Sides.program(side, environment));
        SortedMap<String, String> masked = Secrets.maskEnvironment(environment);
        masked.values().removeIf(Secrets.MASK::equals);
        String key = ListHash.of(List.of(
                side.directory(), ListHash.of(Secrets.maskArguments(side.command())), hash(masked), hash(files)));
        return new Fingerprint(key, files);
    }

    private SortedMap<String, String> files(Side side, Path program) {
        SortedMap<String, String> files = new TreeMap<>();
        Set<Path> seen = new HashSet<>();
        BiConsumer<String, Path> add = (role, path) -> {
            seen.add(path.normalize());
            files.put(role + " " + path.normalize(), hash(side, role, path));
        };
        add.accept("executable", program);
        side.weights().forEach(path -> add.accept("weights", Path.of(path)));
        side.sources().forEach(path -> add.accept("sources", Path.of(path)));
        for (Path file : NamedFiles.in(side.command(), Path.of(side.directory()))) {
            if (!seen.contains(file)) {
                add.accept("argument", file);
            }
        }
        return files;
    }

    private String hash(Side side, String role, Path path) {
        try {
            if (Files.isDirectory(path)) {
                return FolderHash.of(path, home, hashes);
            }
            if (Files.isRegularFile(path)) {
                return hashes.of(path);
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
