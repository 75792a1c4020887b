package dev.paceproof.cli.options;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Verification;
import java.nio.file.Path;

/** Warns when a flag has put a file into a run's folder, where {@code verify} would find it added. */
public final class AddedFiles {
    private AddedFiles() {}

    public static void warnIfInside(Context context, RunFolder run, Path file) {
        Path written = file.toAbsolutePath().normalize();
        if (written.startsWith(run.root())
                && !Verification.mayStandUnsealed(
                        run, run.root().relativize(written).toString())) {
            context.say(
                    "warning: " + file
                            + " is in the run's folder but is no part of its evidence, so `paceproof verify` fails until you move it out.");
        }
    }
}
