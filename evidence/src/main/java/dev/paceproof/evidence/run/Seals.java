package dev.paceproof.evidence.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of a run's files, a line for each batch that was closed.
 *
 * <p>Each line holds the hash of the line before, so the last line's hash, the digest, stands for the whole run. An
 * edit shows unless every later hash is redone too, and then the digest differs from one that was published.
 *
 * <p>A run that goes on after its end gets a new result. The line that reopens it says where the old one now lies, and
 * the hash that was sealed for it is held against that file from then on. So no line is ever changed, and no byte lost.
 */
public final class Seals {
    public static final String FILE = "hashes.jsonl";

    /** {@code moved} gives the new name of each file that an earlier line sealed under another. */
    private record Seal(
            @Nullable String previous,
            SortedMap<String, String> files,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            SortedMap<String, String> moved) {

        Seal after(Map<String, String> moves) {
            SortedMap<String, String> renamed = new TreeMap<>();
            files.forEach((name, hash) -> renamed.put(moves.getOrDefault(name, name), hash));
            return new Seal(previous, renamed, moved);
        }
    }

    private final Path root;

    Seals(Path root) {
        this.root = root;
    }

    /** Seals these files, and every file in those that are folders. They are on the disk when this returns. */
    public void add(String... names) {
        add(new TreeMap<>(), names);
    }

    /** The same, in a line which also says that sealed files have new names. Their copies must be among those given. */
    void add(SortedMap<String, String> moved, String... names) {
        try {
            SortedMap<String, String> files = new TreeMap<>();
            for (String name : names) {
                for (String file : filesUnder(name)) {
                    try (FileChannel channel = FileChannel.open(root.resolve(file), StandardOpenOption.WRITE)) {
                        channel.force(false);
                    }
                    files.put(file, Sha256.of(root.resolve(file)));
                }
            }
            List<String> lines = new ArrayList<>(lines());
            lines.add(Json.MAPPER.writeValueAsString(new Seal(digest(), files, moved)));
            // Replaced whole, so that a kill cannot leave half a line.
            Path draft = root.resolve(FILE + ".part");
            Files.writeString(
                    draft,
                    String.join("\n", lines) + "\n",
                    UTF_8,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DSYNC);
            Files.move(draft, root.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null before the first seal. */
    public @Nullable String digest() {
        List<String> lines = lines();
        return lines.isEmpty() ? null : Sha256.of(lines.getLast());
    }

    /** Whether this was the run's digest before it was continued. */
    public boolean wasDigest(String earlier) {
        return parse(lines()).stream()
                .anyMatch(seal -> !seal.moved().isEmpty() && earlier.equalsIgnoreCase(seal.previous()));
    }

    public Set<String> names() {
        return parse(lines()).stream()
                .flatMap(seal -> seal.files().keySet().stream())
                .collect(Collectors.toSet());
    }

    /** A sentence for each sealed file that is changed or gone, and for each break in the chain. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        List<String> lines = lines();
        if (lines.isEmpty()) {
            problems.add(FILE + " is missing or empty.");
        }
        List<Seal> seals = parse(lines);
        for (int i = 0; i < lines.size(); i++) {
            Seal seal = seals.get(i);
            if (!Objects.equals(seal.previous(), i == 0 ? null : Sha256.of(lines.get(i - 1)))) {
                problems.add(FILE + " was edited: line " + (i + 1) + " does not follow from the lines before it.");
            }
            seal.files().forEach((name, hash) -> problem(name, hash).ifPresent(problems::add));
        }
        return problems.stream().distinct().toList();
    }

    /** The files under a name that no seal covers. */
    public List<String> unsealed(String name) {
        Set<String> sealed = names();
        try {
            return filesUnder(name).stream()
                    .filter(file -> !sealed.contains(file))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Everything in the folder, links too, that was not sealed before one file or is not that file. */
    List<String> notSealedUpTo(String last) {
        Set<String> sealed = new HashSet<>(Set.of(last));
        parse(lines()).stream()
                .map(seal -> seal.files().keySet())
                .takeWhile(names -> !names.contains(last))
                .forEach(sealed::addAll);
        try (Stream<Path> paths = Files.walk(root.toRealPath())) {
            Path real = root.toRealPath();
            return paths.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .map(path -> real.relativize(path).toString())
                    .filter(name -> !sealed.contains(name))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<String> problem(String name, String hash) {
        Path file = root.resolve(name).normalize();
        if (!file.startsWith(root) || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.of(name + " is missing.");
        }
        try {
            return Sha256.of(file).equals(hash)
                    ? Optional.empty()
                    : Optional.of(name + " was changed after it was sealed.");
        } catch (IOException e) {
            return Optional.of(name + " cannot be read.");
        }
    }

    private List<String> filesUnder(String name) throws IOException {
        if (!Files.exists(root.resolve(name))) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(root.resolve(name))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private List<String> lines() {
        Path file = root.resolve(FILE);
        try {
            return Files.exists(file) ? Files.readAllLines(file) : List.of();
        } catch (IOException e) {
            throw new DamagedEvidenceException(file, e);
        }
    }

    /** With each file under the name that it has now. */
    private List<Seal> parse(List<String> lines) {
        List<Seal> seals = new ArrayList<>();
        for (String line : lines) {
            Seal seal = parse(line);
            if (!seal.moved().isEmpty()) {
                seals.replaceAll(earlier -> earlier.after(seal.moved()));
            }
            seals.add(seal);
        }
        return seals;
    }

    private Seal parse(String line) {
        try {
            Seal seal = Json.MAPPER.readValue(line, Seal.class);
            requireNonNull(seal.files());
            return seal;
        } catch (RuntimeException e) {
            throw new DamagedEvidenceException(root.resolve(FILE), e);
        }
    }
}
