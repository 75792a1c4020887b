package dev.paceproof.trial.ledger;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.source.Snapshots;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.judge.result.TryResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The attempts at one engine, in a folder. It keeps a frozen spec, and a small entry for each attempt that points at its run.
 * Which attempt is the best is never stored: it follows from the runs' sealed results, so a resumed run counts by itself.
 */
public final class Ledger {
    private static final int FORMAT = 1;
    private static final String TERMS = "ledger.json";

    /** The spec's one side is the original, and it has no secrets. */
    public record Terms(
            int format, int judgeVersion, Instant createdAt, long screenSeed, TrialSpec spec, String change) {}

    /**
     * One attempt, or one measurement of the total gain.
     *
     * @param change a hash of what was tried
     * @param runDir from the ledger's folder
     * @param diff the file that holds its difference from its parent
     */
    public record Entry(
            int number,
            boolean total,
            String note,
            int parent,
            String change,
            String runDir,
            @Nullable String diff) {}

    private final Path folder;

    public Ledger(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    /** Each file has its own, unless the user names one. */
    public static Ledger usualFor(Path file, Home home) {
        return new Ledger(all(home)
                .resolve("%.40s-%.8s"
                        .formatted(
                                file.getFileName()
                                        .toString()
                                        .replaceFirst("\\.\\w+$", "")
                                        .replaceAll("[^\\w-]", "_"),
                                Sha256.of(file.toAbsolutePath().normalize().toString()))));
    }

    public static Path all(Home home) {
        return home.root().resolve("ledgers");
    }

    public Path folder() {
        return folder;
    }

    Snapshots snapshots() {
        return new Snapshots(folder.resolve("git"));
    }

    public Optional<Terms> terms() {
        if (!Files.exists(folder.resolve(TERMS))) {
            return Optional.empty();
        }
        Terms terms = read(folder.resolve(TERMS), Terms.class);
        if (terms.format() > FORMAT) {
            throw new InputException(folder + " was written by a later release. Upgrade Paceproof.");
        }
        return Optional.of(terms);
    }

    /** One attempt at a time, since each is held to the best that the last one left. */
    public MachineLock lock(Consumer<String> say) throws IOException, InterruptedException {
        String[] content = folder.toFile().list();
        if (Files.exists(folder)
                && (content == null
                        || (content.length > 0
                                && !Files.exists(folder.resolve(TERMS))
                                && !Files.exists(folder.resolve(".lock"))))) {
            throw new InputException(folder + " is no ledger, and is not empty. Name a new folder with --ledger.");
        }
        MachineLock lock = MachineLock.acquire(
                folder.resolve(".lock"),
                holder -> say.accept("Waiting for the ledger, which is held by " + holder + "."));
        StateFiles.replace(folder.resolve(".gitignore"), "*\n");
        return lock;
    }

    static Terms newTerms(int judgeVersion, Instant now, TrialSpec masked, String change) {
        return new Terms(FORMAT, judgeVersion, now, RunHeader.drawSeed(), masked, change);
    }

    void freeze(Terms terms) throws IOException {
        StateFiles.replace(folder.resolve(TERMS), Json.pretty(terms));
    }

    public List<Entry> entries() {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file(number, ".json"))
                .takeWhile(Files::exists)
                .map(file -> read(file, Entry.class))
                .toList();
    }

    Path file(int number, String ending) {
        return folder.resolve(String.format(Locale.ROOT, "attempts/%04d%s", number, ending));
    }

    void add(Entry entry) throws IOException {
        StateFiles.replace(file(entry.number(), ".json"), Json.pretty(entry));
    }

    public RunFolder run(Entry entry) {
        return RunFolder.open(folder.resolve(entry.runDir()));
    }

    /** Nothing for a total, for an attempt that is unfinished, and for one whose run has been deleted. */
    public Optional<TryResult> result(Entry entry) {
        return Optional.of(entry)
                .filter(_ -> !entry.total()
                        && Files.exists(folder.resolve(entry.runDir()).resolve(RunFolder.HEADER)))
                .map(this::run)
                .filter(RunFolder::finished)
                .map(run -> run.read(RunFolder.RESULT, TryResult.class));
    }

    /** Those that became the best, in order. One that was resumed after the best had moved on was held to an older one, and is left out. */
    public List<Entry> promotions() {
        List<Entry> promoted = new ArrayList<>();
        for (Entry entry : entries()) {
            int best = promoted.isEmpty() ? 0 : promoted.getLast().number();
            if (entry.parent() > best) {
                throw new InputException("The run of attempt " + entry.parent()
                        + ", which was the best, is missing from " + folder + ". Put it back, or start a new ledger.");
            }
            if (entry.parent() == best
                    && result(entry).filter(TryResult::promoted).isPresent()
                    && entries().stream()
                            .noneMatch(later -> later.number() > entry.number() && later.parent() == best)) {
                promoted.add(entry);
            }
        }
        return promoted;
    }

    private static <T> T read(Path file, Class<T> type) {
        try {
            return Json.MAPPER.readValue(file, type);
        } catch (JacksonException e) {
            throw new DamagedEvidenceException(file, e);
        }
    }
}
