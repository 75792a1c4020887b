package dev.paceproof.campaign.work;

import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.TrialSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the work that executes strangers' code: a spec goes in and evidence comes out, with no database in reach. Each
 * call blocks until its work is done, and may throw {@link Unavailable}.
 */
public interface Dispatcher {
    /**
     * Names one piece of work.
     *
     * @param id a second call with the same one may take up the work of the first
     * @param title for anyone to read
     */
    record Ticket(String id, String hardware, String title) {}

    boolean sandboxed();

    /** How many calls may be under way at once. */
    int parallelism();

    void checkSurface(Ticket ticket, BuildJob job, List<String> command, Path log)
            throws Rejection, IOException, InterruptedException;

    Builder.Built build(Ticket ticket, BuildJob job, Path log) throws Rejection, IOException, InterruptedException;

    /**
     * Gives a finished trial, run under that version of the judge. The folder is for its evidence, its private logs and
     * whatever else it needs.
     */
    RunFolder trial(Ticket ticket, TrialSpec spec, int judgeVersion, Path folder)
            throws IOException, InterruptedException;
}
