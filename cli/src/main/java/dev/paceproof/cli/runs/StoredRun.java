package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** Opens a run by its folder or its id, or a round by its downloaded ZIP file. */
final class StoredRun {
    private StoredRun() {}

    /** An unpacked archive lasts only as long as the work does. */
    static int with(Context context, Path run, ToIntFunction<RunFolder> work) {
        if (!Files.isRegularFile(run)) {
            return work.applyAsInt(context.runs().find(run));
        }
        try (Scratch scratch = Scratch.create(context.home());
                InputStream archive = Files.newInputStream(run)) {
            Archives.unpack(archive, scratch.root());
            return work.applyAsInt(RunFolder.open(scratch.root()));
        } catch (IOException e) {
            throw new InputException(
                    run + " cannot be read as evidence: " + e.getMessage()
                            + ". Name a run's folder, or a round's ZIP file.",
                    e);
        }
    }

    /** Any file but a JSON one is taken for one, and refused as one if it is not. */
    static boolean isArchive(Path file) {
        return !file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    }
}
