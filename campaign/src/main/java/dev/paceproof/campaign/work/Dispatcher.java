package dev.paceproof.campaign.work;

import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.patch.Rejection;
import dev.paceproof.core.spec.Build;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the work that executes strangers' code: a spec goes in and evidence comes out, with no database in reach. */
public interface Dispatcher {
    boolean sandboxed();

    /** See {@link Builder#toolchain}. */
    String toolchain(Build build) throws IOException;

    void checkSurface(BuildJob job, List<String> command, Path log) throws Rejection, IOException, InterruptedException;

    Builder.Built build(BuildJob job, Path log) throws Rejection, IOException, InterruptedException;

    /** Runs a trial into the folder, or continues the one that is there. */
    RunFolder trial(TrialSpec spec, Path folder) throws IOException, InterruptedException;
}
