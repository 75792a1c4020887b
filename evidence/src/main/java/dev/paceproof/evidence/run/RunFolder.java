package dev.paceproof.evidence.run;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** A run's folder. Each JSON file appears whole or not at all, and names are relative, with {@code /}. */
public final class RunFolder {
    public static final String HEADER = "run.json";
    public static final String SPEC = "spec.json";
    public static final String RESULT = "result.json";
    public static final String SIGNATURE = "signature.json";
    public static final String HTML_REPORT = "report.html";
    public static final String MARKDOWN_REPORT = "report.md";
    public static final String SAVED_REQUEST = "request.json";
    public static final String CSV_REPORT = "summary.csv";

    /** Ends the name of a file that is still being written. */
    public static final String DRAFT = ".part";

    private final Path root;

    private RunFolder(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    /** Starts a run in a new or empty folder, and seals its header and its spec, whose secrets must be masked. */
    public static RunFolder create(Path root, RunHeader header, Object maskedSpec) {
        requireUnused(root);
        RunFolder folder = new RunFolder(root);
        try {
            folder.write(SPEC, maskedSpec);
            folder.write(HEADER, header);
        } catch (UncheckedIOException e) {
            throw new InputException("Cannot write to " + root + ". Name a writable folder with --out.", e);
        }
        folder.seals().add(HEADER, SPEC);
        return folder;
    }

    /** Refuses a folder that holds anything, since evidence is never overwritten. */
    public static void requireUnused(Path root) {
        String[] content = root.toFile().list();
        if (Files.exists(root) && (content == null || content.length > 0)) {
            throw new InputException(root
                    + " is already in use, and evidence is never overwritten. Name a new folder with --out"
                    + (Files.exists(root.resolve(HEADER)) ? ", or continue that run with `paceproof resume`." : "."));
        }
    }

    public static RunFolder open(Path root) {
        if (!Files.exists(root.resolve(HEADER)) && !Files.exists(root.resolve(Seals.FILE))) {
            throw new InputException(
                    root + " is not a run's folder: it has no " + HEADER + ". `paceproof runs` lists past runs.");
        }
        return new RunFolder(root);
    }

    public Path root() {
        return root;
    }

    public Seals seals() {
        return new Seals(root);
    }

    public RunHeader header() {
        RunHeader header = read(HEADER, RunHeader.class);
        if (header.format() > RunHeader.FORMAT) {
            throw new InputException(root + " has evidence format " + header.format()
                    + ", and this release reads up to " + RunHeader.FORMAT + ". Upgrade Paceproof.");
        }
        return header;
    }

    public boolean has(String name) {
        return Files.exists(root.resolve(name));
    }

    /** Whether the run has its sealed result. */
    public boolean finished() {
        return seals().names().contains(RESULT);
    }

    /** Where to write a file; its folder exists afterwards. */
    public Path prepare(String name) {
        Path file = root.resolve(name);
        try {
            Files.createDirectories(file.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    public void write(String name, Object value) {
        Path draft = prepare(name + DRAFT);
        try {
            Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(draft, value);
            Files.move(draft, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            draft.toFile().delete();
        }
    }

    /** Writes and seals the result, which ends the run. */
    public void finish(Object result) {
        write(RESULT, result);
        seals().add(RESULT);
    }

    /**
     * Seals a subfolder, into which the result and the other files named move, so that the run can end a second time. One
     * line of the seals does both, so a kill leaves the run either finished or open.
     */
    public void reopen(String subfolder, String... others) {
        Set<String> sealed = seals().names();
        SortedMap<String, String> moved = new TreeMap<>();
        Stream.concat(Stream.of(RESULT), Stream.of(others))
                .filter(sealed::contains)
                .forEach(name -> moved.put(name, subfolder + "/" + name));
        try {
            for (Map.Entry<String, String> move : moved.entrySet()) {
                Files.copy(root.resolve(move.getKey()), prepare(move.getValue()), StandardCopyOption.REPLACE_EXISTING);
            }
            seals().add(moved, subfolder);
            for (String stale : Stream.concat(moved.keySet().stream(), Stream.of(HTML_REPORT, MARKDOWN_REPORT))
                    .toList()) {
                Files.deleteIfExists(root.resolve(stale));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <T> T read(String name, Class<T> type) {
        try {
            return Json.MAPPER.readValue(root.resolve(name), type);
        } catch (JacksonException e) {
            throw new DamagedEvidenceException(root.resolve(name), e);
        }
    }
}
