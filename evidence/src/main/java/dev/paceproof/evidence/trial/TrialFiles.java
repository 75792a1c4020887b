package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Where a trial keeps each record in its run's folder. Only sealed attempts are read. */
public final class TrialFiles {
    public static final String KIND = "compare";
    public static final String ENGINE_LOG = "engine.log";
    public static final String LAUNCH = "launch.json";

    private static final String STARTING = "starting.json";
    private static final String IDENTITY = "identity.json";
    private static final String ENDING = "ending.json";
    private static final String BLOCKS = "blocks";
    private static final String BLOCK = "block.json";
    private static final String CONTINUATION = "continuation.json";

    private static final Pattern ATTEMPT = Pattern.compile("blocks/(\\d{1,9})/attempt-(\\d{1,9})/.*");

    private record Place(int block, int attempt) {}

    private final RunFolder folder;
    private final StoredRequests requests = new StoredRequests();

    public TrialFiles(RunFolder folder) {
        this.folder = folder;
    }

    public RunFolder folder() {
        return folder;
    }

    public void writeIdentity(TrialIdentity identity) {
        folder.write(IDENTITY, identity);
        folder.seals().add(IDENTITY);
    }

    /** Where one of a launch's files goes. */
    public Path launchFile(int block, int attempt, String side, String name) {
        return folder.prepare(launchPath(block, attempt, side) + name);
    }

    /** A launch's folder in the run's, with a slash at its end. A label that is no plain file name gets a hash. */
    public static String launchPath(int block, int attempt, String side) {
        boolean plain = side.matches("\\w[\\w.+=-]{0,79}")
                && !side.toLowerCase(Locale.ROOT).startsWith(BLOCK);
        String name = plain ? side : "%.40s~%.12s".formatted(side.replaceAll("\\W", "_"), Sha256.of(side));
        return path(block, attempt) + "/" + name + "/";
    }

    /** Stands for a launch until it has a record, so that one which is stopped sooner still counts. */
    public void writeStart(int block, int attempt, String side) {
        folder.write(launchPath(block, attempt, side) + STARTING, Map.of("side", side));
    }

    public void writeLaunch(int block, int attempt, LaunchRecord launch) {
        folder.write(launchPath(block, attempt, launch.side()) + LAUNCH, launch);
        try {
            Files.deleteIfExists(folder.root().resolve(launchPath(block, attempt, launch.side()) + STARTING));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Moves a failed launch's files out of the way of the next try, in one step. */
    public void moveToFlakes(int block, int attempt, String side) {
        try {
            Files.move(
                    folder.root().resolve(launchPath(block, attempt, side)),
                    folder.root()
                            .resolve(flakePath(
                                    block, attempt, readFlakes(block, attempt).size() + 1)),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Launch> readFlakes(int block, int attempt) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> flakePath(block, attempt, number) + LAUNCH)
                .takeWhile(folder::has)
                .map(file -> new Launch(folder.read(file, LaunchRecord.class), Map.of()).withoutRequests())
                .toList();
    }

    /** No side's folder has such a name, since a label with a tilde gets a hash. */
    private static String flakePath(int block, int attempt, int number) {
        return path(block, attempt) + "/failed~" + number + "/";
    }

    public void closeBlock(int block, int attempt, BlockRecord closing) {
        folder.write(path(block, attempt) + "/" + BLOCK, closing);
        folder.seals().add(path(block, attempt));
    }

    /** Seals what a stopped run left open, so that its failures count, and says whether there was anything. */
    public boolean sealLeftovers() {
        folder.seals().unsealed(BLOCKS).forEach(this::dropHalfWritten);
        String[] open = folder.seals().unsealed(BLOCKS).toArray(String[]::new);
        if (open.length > 0) {
            folder.seals().add(open);
        }
        return open.length > 0;
    }

    /** A kill or a full disk can leave a draft, or half a line at the end of a request log. */
    private void dropHalfWritten(String name) {
        Path file = folder.root().resolve(name);
        try {
            if (name.endsWith(RunFolder.DRAFT)) {
                Files.delete(file);
            } else if (name.endsWith(".jsonl")) {
                RequestLog.dropHalfLine(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the run got as far as sealing what its sides are made of. */
    public boolean began() {
        return folder.seals().names().contains(IDENTITY);
    }

    public void writeEnding(Ending ending) {
        folder.write(ENDING, ending);
        folder.seals().add(ENDING);
    }

    /** Reopens the run. Its ending and its result so far move beside the record. */
    public void writeContinuation(Continuation continuation) {
        String path = continuationPath(continuations(folder.seals().names()).size() + 1);
        folder.write(path + "/" + CONTINUATION, continuation);
        folder.reopen(path, ENDING);
    }

    /** The budget that holds now. */
    public Continuation.Budget budget() {
        List<Continuation> all = continuations(folder.seals().names());
        return all.isEmpty()
                ? Continuation.Budget.of(folder.read(RunFolder.SPEC, TrialSpec.class))
                : all.getLast().after();
    }

    /** Whether the blocks' folder holds a file that no seal covers. */
    public boolean hasLeftovers() {
        return !folder.seals().unsealed(BLOCKS).isEmpty();
    }

    private List<Continuation> continuations(Set<String> sealed) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> continuationPath(number) + "/" + CONTINUATION)
                .takeWhile(sealed::contains)
                .map(name -> folder.read(name, Continuation.class))
                .toList();
    }

    private static String continuationPath(int number) {
        return String.format(Locale.ROOT, "continuations/%03d", number);
    }

    public void writeSide(AddedSide side) {
        String name = sidePath(addedSides(folder.seals().names()).size() + 1);
        folder.write(name, side);
        folder.seals().add(name);
    }

    public List<AddedSide> addedSides() {
        return addedSides(folder.seals().names());
    }

    private List<AddedSide> addedSides(Set<String> sealed) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(TrialFiles::sidePath)
                .takeWhile(sealed::contains)
                .map(name -> folder.read(name, AddedSide.class))
                .toList();
    }

    private static String sidePath(int number) {
        return String.format(Locale.ROOT, "sides/%03d.json", number);
    }

    /** Makes an attempt of another run this one's first block, with those of that run's own files that go with it. It takes none of this run's time. */
    public void copyAsFirstBlock(RunFolder other, int block, int attempt, List<String> alongside) throws IOException {
        String from = path(block, attempt) + "/";
        for (String name : other.seals().names()) {
            if (name.startsWith(from) || alongside.contains(name)) {
                Files.copy(other.root().resolve(name), folder.prepare(name.replace(from, path(1, 1) + "/")));
            }
        }
        BlockRecord closing = other.read(from + BLOCK, BlockRecord.class);
        folder.seals().add(alongside.toArray(String[]::new));
        closeBlock(1, 1, new BlockRecord(false, closing.order(), closing.durationMs(), 0));
    }

    public TrialIdentity identity() {
        return folder.read(IDENTITY, TrialIdentity.class);
    }

    public TrialEvidence read() {
        RunHeader header = folder.header();
        Set<String> sealed = folder.seals().names();
        TrialEvidence begun = new TrialEvidence(
                folder.root().toString(),
                header,
                folder.read(RunFolder.SPEC, TrialSpec.class),
                identity(),
                List.of(),
                null);
        for (AddedSide side : addedSides(sealed)) {
            begun = begun.with(side);
        }
        TrialSpec spec = begun.spec();
        List<Attempt> attempts = sealed.stream()
                .map(ATTEMPT::matcher)
                .filter(Matcher::matches)
                .map(name -> new Place(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2))))
                .distinct()
                .sorted(Comparator.comparingInt(Place::block).thenComparingInt(Place::attempt))
                .map(place -> readAttempt(place.block(), place.attempt(), spec.sides()))
                .toList();
        TrialEvidence evidence = begun.narrowedTo(spec, attempts);
        for (Continuation continuation : continuations(sealed)) {
            evidence = evidence.continuedBy(continuation);
        }
        return evidence.endedBy(sealed.contains(ENDING) ? folder.read(ENDING, Ending.class) : null);
    }

    public Attempt readAttempt(int block, int attempt, List<Side> sides) {
        String path = path(block, attempt);
        List<Launch> launches = sides.stream()
                .map(side -> launchPath(block, attempt, side.name()))
                .filter(launch -> folder.has(launch + LAUNCH))
                .map(this::readLaunch)
                .toList();
        long unrecorded = sides.stream()
                .map(side -> launchPath(block, attempt, side.name()))
                .filter(launch -> folder.has(launch + STARTING) && !folder.has(launch + LAUNCH))
                .count();
        String closing = path + "/" + BLOCK;
        return new Attempt(
                block,
                attempt,
                folder.has(closing) ? folder.read(closing, BlockRecord.class) : null,
                launches,
                readFlakes(block, attempt),
                (int) unrecorded);
    }

    private Launch readLaunch(String path) {
        LaunchRecord record = folder.read(path + LAUNCH, LaunchRecord.class);
        Map<Phase, List<RequestRecord>> phases = new EnumMap<>(Phase.class);
        for (Phase phase : record.phases().keySet()) {
            phases.put(phase, readRequests(folder.root().resolve(path + phase.fileName())));
        }
        return new Launch(record, phases);
    }

    /** A log's requests in the order of the plan. Their texts and chunks stay in the file, which must outlive them. */
    public List<RequestRecord> readRequests(Path log) {
        return requests.read(log);
    }

    private static String path(int block, int attempt) {
        return String.format(Locale.ROOT, "%s/%03d/attempt-%d", BLOCKS, block, attempt);
    }
}
