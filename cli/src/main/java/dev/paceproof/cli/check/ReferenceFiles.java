package dev.paceproof.cli.check;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.check.CheckJudgement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Finds and keeps references where a user names them. */
final class ReferenceFiles {
    private ReferenceFiles() {}

    static Reference read(Path fileOrRun) {
        if (!Files.isDirectory(fileOrRun)) {
            return Reference.read(fileOrRun);
        }
        RunFolder folder = RunFolder.open(fileOrRun);
        boolean usable =
                folder.seals().problems().isEmpty() && folder.header().kind().equals(CheckJudgement.KIND);
        return (usable ? Reference.of(new TrialFiles(folder).read()) : Optional.<Reference>empty())
                .orElseThrow(
                        () -> new InputException(
                                fileOrRun
                                        + " is not the intact evidence of a check that ran to its end. Record a reference with `paceproof check --save FILE`."));
    }

    /** Before the check, so that no run is wasted. Only an earlier reference or an empty file is replaced. */
    static void requireWritable(Path file) {
        try {
            if (Files.isDirectory(file) || (Files.exists(file) && Files.size(file) > 0 && !isReference(file))) {
                throw new InputException(
                        "--save names " + file + ", which exists and is not a reference. Name a new file.");
            }
            Files.delete(Files.createTempFile(Files.createDirectories(folderOf(file)), ".reference", ""));
        } catch (IOException e) {
            throw new InputException("--save names " + file + ", which cannot be written. Name a writable place.", e);
        }
    }

    private static boolean isReference(Path file) {
        try {
            Reference.read(file);
            return true;
        } catch (InputException e) {
            return false;
        }
    }

    /** False when the check gives no reference. An earlier one is replaced whole or not at all. */
    static boolean write(RunFolder check, Path file) {
        Optional<Reference> reference = Reference.of(new TrialFiles(check).read());
        if (reference.isPresent()) {
            Path draft = folderOf(file).resolve("." + check.header().id() + ".part");
            try {
                Files.move(Files.writeString(draft, reference.get().fileText()), file, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new InputException(
                        "Cannot write " + file + ". The run's folder serves as well: --against " + check.root(), e);
            }
        }
        return reference.isPresent();
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }
}
