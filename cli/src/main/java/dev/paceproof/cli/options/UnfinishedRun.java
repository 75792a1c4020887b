package dev.paceproof.cli.options;

import dev.paceproof.evidence.text.ShellWords;
import java.nio.file.Path;

/** A failure that stopped a run after its folder was made, with a sentence on how to go on. */
public final class UnfinishedRun extends RuntimeException {
    private UnfinishedRun(String advice, Throwable cause) {
        super(advice, cause, false, false);
    }

    public static UnfinishedRun resumable(Path folder, Throwable cause) {
        return new UnfinishedRun(
                "What the run has done is kept. Continue with: paceproof resume " + ShellWords.quote(folder.toString()),
                cause);
    }
}
