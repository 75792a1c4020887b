package dev.paceproof.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A file that a run writes at its end, a piece at a time. */
final class OutputFile {
    private OutputFile() {}

    /** Finds a bad path before the run, and creates nothing: the file may lie in an evidence folder still to be made. */
    static void requireWritable(Path file) {
        Path existing = file.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isWritable(existing) || Files.isDirectory(existing) == Files.exists(file)) {
            throw new InputException("Cannot write " + file + ". Name a file in a writable folder.");
        }
    }

    static void write(Path file, boolean append, Consumer<Writer> content) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            try (Writer out =
                    new BufferedWriter(new OutputStreamWriter(new FileOutputStream(file.toFile(), append), UTF_8))) {
                content.accept(out);
            }
        } catch (IOException | UncheckedIOException e) {
            throw new InputException("Cannot write " + file + " (" + e.getMessage() + "). Name a writable place.", e);
        }
    }
}
