package dev.paceproof.evidence.run;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a dataset, which is one file or a folder of shards. */
public final class DatasetFiles {
    public static final int MAX_SHARDS = 10_000;

    private static final Pattern DATA =
            Pattern.compile("(?i).*\\.(parquet|(jsonl?|ndjson|[ct]sv|txt)(\\.(gz|zstd?))?)");

    /** What a hub's repository keeps beside its data. */
    private static final Pattern OTHER = Pattern.compile(
            "(?i)(.*/)?([._].*|(dataset_infos?|dataset_dict|state|metadata|croissant)\\.json|(readme|license|requirements)\\.txt)");

    private static final List<String> USUAL_SPLITS = List.of("train", "test", "validation", "val", "dev");

    private DatasetFiles() {}

    /** The path itself, or every file of rows under it, in the order of their names. */
    public static List<Path> list(Path dataset) throws IOException {
        if (!Files.isDirectory(dataset)) {
            return List.of(dataset);
        }
        try (Stream<Path> all = Files.walk(dataset, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> shards = all.filter(file -> Files.isRegularFile(file)
                            && holdsRows(dataset.relativize(file).toString()))
                    .limit(MAX_SHARDS + 1L)
                    .sorted()
                    .toList();
            if (shards.size() > MAX_SHARDS) {
                throw new InputException(dataset + " holds more than " + Format.count((long) MAX_SHARDS)
                        + " files of rows. Name a folder with fewer.");
            }
            return shards;
        }
    }

    public static boolean holdsRows(String name) {
        return DATA.matcher(name).matches() && !OTHER.matcher(name).matches();
    }

    /** Whether a split or a subset stands in a file's name as a word, as {@code test} does in {@code data/test-00000.parquet}. */
    public static boolean names(String file, String part) {
        return Pattern.compile("(?i)(^|[/._ -])" + Pattern.quote(part) + "[/._ \\d-]")
                .matcher(file)
                .find();
    }

    /** Those of the usual splits that these files' names hold. */
    public static List<String> splits(List<String> files) {
        return USUAL_SPLITS.stream()
                .filter(split -> files.stream().anyMatch(file -> names(file, split)))
                .toList();
    }

    /** A file's SHA-256, or that of the names and hashes of a folder's shards. */
    public static String hash(Path dataset) throws IOException {
        if (!Files.isDirectory(dataset)) {
            return Sha256.of(dataset);
        }
        StringBuilder listing = new StringBuilder();
        for (Path shard : list(dataset)) {
            listing.append(Sha256.of(shard))
                    .append("  ")
                    .append(dataset.relativize(shard))
                    .append('\n');
        }
        return Sha256.of(listing.toString());
    }

    public static long sizeBytes(Path dataset) throws IOException {
        long bytes = 0;
        for (Path shard : list(dataset)) {
            bytes += Files.size(shard);
        }
        return bytes;
    }

    /** Copies it into the folder under its own name, and gives the copy. */
    public static Path copyInto(Path dataset, Path folder) throws IOException {
        Path copy = folder.resolve(dataset.getFileName());
        for (Path shard : list(dataset)) {
            Path target = copy.resolve(dataset.relativize(shard));
            Files.createDirectories(requireNonNull(target.getParent()));
            Files.copy(shard, target, StandardCopyOption.REPLACE_EXISTING);
        }
        return copy;
    }
}
