package dev.paceproof.engine.launch;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Starts sides. */
public interface Launcher {
    /**
     * How to launch.
     *
     * @param emptyCache whether the engine gets a new compile cache, which is thrown away afterwards
     * @param watched whether its use of the machine is recorded as a time series
     */
    record Options(boolean emptyCache, boolean watched) {
        public static final Options USUAL = new Options(false, false);
    }

    /** Does what a side needs once, such as fetching its image, so that no launch is charged for it. */
    void prepare(Side side, Consumer<String> notes) throws InterruptedException;

    /**
     * Returns as soon as the process exists; waiting until it serves is the caller's job.
     *
     * @param logFile receives standard output and standard error
     * @throws IOException for a failure of Paceproof's own, such as a full disk. An engine fails only by exiting.
     */
    Engine launch(Side side, Fingerprint fingerprint, Path logFile, Options options)
            throws IOException, InterruptedException;

    default Engine launch(Side side, Fingerprint fingerprint, Path logFile) throws IOException, InterruptedException {
        return launch(side, fingerprint, logFile, Options.USUAL);
    }
}
