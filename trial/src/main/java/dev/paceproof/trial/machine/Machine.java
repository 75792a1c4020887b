package dev.paceproof.trial.machine;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Where a trial runs. It reports what an engine did wrong in a launch's record, and throws for a failure of its own. */
public interface Machine {
    /** Held by one trial at a time. */
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }

    Host describe();

    MonotonicClock clock();

    /** Blocks until no other trial has these sides' GPUs, or the whole host if any of them declares none, and no engine of a killed one is left. */
    Lock lock(List<Side> sides, Consumer<String> whileWaiting) throws InterruptedException;

    Fingerprint fingerprint(Side side);

    /** Does what a side needs once, such as fetching its image, so that no launch is charged for it. */
    void prepare(Side side, Consumer<String> notes) throws InterruptedException;

    /** Takes one side from its start to its stop, and writes its record into the run's files as it goes. */
    Launch launch(LaunchContext context, LaunchRequest request) throws InterruptedException;

    /** Refuses a spec that names a device which is not here, or a metric that nothing here could measure. */
    default void requireFit(TrialSpec spec) {}

    /** The most that Paceproof's own heap may grow to. */
    default long heapBytes() {
        return Runtime.getRuntime().maxMemory();
    }

    /** On the disk that this path is on, or will be on once it is made. */
    default long freeDiskBytes(Path path) {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return existing.toFile().getUsableSpace();
    }
}
