package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens a dataset's file or folder. */
public final class Tables {
    private Tables() {}

    /** The predicate tells a table's header from the lines above it. */
    public static Table open(
            Path path, @Nullable DatasetFormat declared, DatasetOptions options, Predicate<String> namesPrompts) {
        if (Files.isDirectory(path)) {
            return new Shards(shards(path, options), file -> ofFile(file, declared, namesPrompts));
        }
        if (!Files.isRegularFile(path)) {
            throw new InputException(
                    Files.exists(path)
                            ? "The dataset %s is a pipe or a device. Name a file.".formatted(path)
                            : "The dataset %s does not exist. Check the path, or give a name on the Hugging Face hub with --hub-dataset."
                                    .formatted(path));
        }
        if (options.split() != null || options.subset() != null) {
            throw new InputException(
                    "The dataset %s is one file, and has no splits or subsets. Leave those out, or name a folder."
                            .formatted(path));
        }
        return ofFile(path, declared, namesPrompts);
    }

    private static Table ofFile(Path file, @Nullable DatasetFormat declared, Predicate<String> namesPrompts) {
        try {
            return declared == DatasetFormat.PARQUET || Arrays.equals(Utf8File.head(file, 4), ParquetFooter.magic())
                    ? new ParquetTable(file)
                    : new TextTable(file, declared, namesPrompts);
        } catch (BadRow e) {
            throw new InputException("%s: %s".formatted(file, e.getMessage()), e);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static InputException unreadable(Path file, Exception cause) {
        return new InputException(
                "The dataset %s cannot be read: %s. Check that it is whole."
                        .formatted(file, Format.shortened(cause.toString(), 200)),
                cause);
    }

    private static List<Path> shards(Path folder, DatasetOptions options) {
        List<String> names;
        try {
            names = DatasetFiles.list(folder).stream()
                    .map(file -> folder.relativize(file).toString())
                    .toList();
        } catch (IOException e) {
            throw unreadable(folder, e);
        }
        List<String> chosen = names.stream()
                .filter(name -> Stream.of(options.split(), options.subset())
                        .allMatch(part -> part == null || DatasetFiles.names(name, part)))
                .toList();
        if (chosen.isEmpty()) {
            throw new InputException(
                    names.isEmpty()
                            ? "The folder %s holds no Parquet, JSON, CSV or text file. Check the path."
                                    .formatted(folder)
                            : "No file in %s is named for that split or subset. It holds %s."
                                    .formatted(folder, Format.shortened(String.join(", ", names), 300)));
        }
        List<String> splits = DatasetFiles.splits(chosen);
        if (options.split() == null && splits.size() > 1) {
            throw new InputException("The folder %s holds the splits %s. Choose one with --dataset-split."
                    .formatted(folder, String.join(", ", splits)));
        }
        return chosen.stream().map(folder::resolve).toList();
    }
}
