package dev.paceproof.trial.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers where each run's folder is, wherever {@code --out} put it. */
public final class RunIndex {
    private static final String SUFFIX = ".path";
    private static final String OWNER = ".owner";
    private static final String ID = "[\\w-]{1,64}";

    private final Path runs;

    /** The folder is also where runs go by default. */
    public RunIndex(Path runs) {
        this.runs = runs;
    }

    /** Starts a run's folder at {@code out}, or under its id when that is null. */
    public RunFolder create(@Nullable Path out, RunHeader header, Object maskedSpec) {
        RunFolder folder =
                add(RunFolder.create(out != null ? out : runs.resolve(header.id()), header, maskedSpec), header.id());
        markRunning(folder);
        return folder;
    }

    /** Copies in a run that was made on another machine. */
    public RunFolder adopt(RunFolder arrived, @Nullable Path out) throws IOException {
        String id = arrived.header().id();
        if (!id.matches(ID)) {
            throw new IOException("its id is no run's");
        }
        Path root = out != null ? out : runs.resolve(id);
        Optional<RunFolder> earlier = byId(id).filter(run -> out == null
                && Objects.equals(run.seals().digest(), arrived.seals().digest()));
        if (earlier.isPresent()) {
            return earlier.get();
        }
        RunFolder.requireUnused(root);
        try (Stream<Path> files = Files.walk(arrived.root())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = root.toAbsolutePath().resolve(arrived.root().relativize(file));
                Files.createDirectories(requireNonNull(copy.getParent()));
                Files.copy(file, copy);
            }
        }
        return add(RunFolder.open(root), id);
    }

    /** Notes that this process works on the run. The note is beside the index, so the evidence is not touched. */
    public void markRunning(RunFolder folder) {
        try {
            Files.writeString(
                    Files.createDirectories(runs).resolve(folder.header().id() + OWNER),
                    describe(ProcessHandle.current()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the run is unfinished, and the process that last took it up is still there. */
    public boolean isRunning(RunFolder folder) {
        try {
            String owner = folder.finished() || !folder.header().id().matches(ID)
                    ? ""
                    : Files.readString(runs.resolve(folder.header().id() + OWNER));
            return owner.matches("\\d{1,18} .*")
                    && ProcessHandle.of(Long.parseLong(owner.split(" ", 2)[0]))
                            .map(RunIndex::describe)
                            .filter(owner::equals)
                            .isPresent();
        } catch (IOException e) {
            return false;
        }
    }

    /** For a process that outlives the run, as a server does. */
    public void markStopped(RunFolder folder) {
        runs.resolve(folder.header().id() + OWNER).toFile().delete();
    }

    private static String describe(ProcessHandle process) {
        return process.pid() + " " + process.info().startInstant().orElse(Instant.EPOCH);
    }

    public Path folder() {
        return runs;
    }

    private RunFolder add(RunFolder folder, String id) {
        try {
            Files.createDirectories(runs);
            Files.writeString(runs.resolve(id + SUFFIX), folder.root().toString());
        } catch (IOException e) {
            throw new InputException("Cannot write to " + runs + ". Set PACEPROOF_HOME to a writable folder.", e);
        }
        return folder;
    }

    /** A run by its folder or its id. */
    public RunFolder find(Path folderOrId) {
        Path pointer = runs.resolve(folderOrId + SUFFIX);
        return RunFolder.open(!Files.exists(folderOrId) && Files.isRegularFile(pointer) ? target(pointer) : folderOrId);
    }

    /** Nothing for text that is no run's id, and so could lead elsewhere. */
    public Optional<RunFolder> byId(String id) {
        return Optional.of(id)
                .filter(text -> text.matches(ID))
                .map(text -> runs.resolve(text + SUFFIX))
                .filter(Files::isRegularFile)
                .map(RunIndex::target)
                .filter(folder -> Files.exists(folder.resolve(RunFolder.HEADER)))
                .map(RunFolder::open);
    }

    /** The runs whose folders still exist, newest first. */
    public List<RunFolder> all() {
        File[] pointers = requireNonNullElse(runs.toFile().listFiles((_, name) -> name.endsWith(SUFFIX)), new File[0]);
        return Arrays.stream(pointers)
                .sorted(Comparator.reverseOrder())
                .map(pointer -> target(pointer.toPath()))
                .distinct()
                .filter(folder -> Files.exists(folder.resolve(RunFolder.HEADER)))
                .map(RunFolder::open)
                .toList();
    }

    private static Path target(Path pointer) {
        try {
            return Path.of(Files.readString(pointer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void forget(String id) throws IOException {
        Files.deleteIfExists(runs.resolve(id + SUFFIX));
        Files.deleteIfExists(runs.resolve(id + OWNER));
    }
}
