package dev.paceproof.engine.launch;

import dev.paceproof.core.identity.Fingerprint;
import dev.paceproof.core.spec.Side;
import java.io.IOException;
import java.nio.file.Path;

/** Starts sides. */
public interface Launcher {
    /**
     * Returns as soon as the process exists; waiting until it serves is the caller's job.
     *
     * @param logFile receives standard output and standard error
     */
    Engine launch(Side side, Fingerprint fingerprint, Path logFile) throws IOException, InterruptedException;
}
