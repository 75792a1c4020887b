package dev.paceproof.load.run;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How far a phase is. Any thread may read it while the phase runs. Its figures are for a person to watch, and are never judged. */
public final class Meter {
    private final LongAdder tokens = new LongAdder();
    private final LongAdder requests = new LongAdder();
    private long earlierNs;
    private @Nullable Long runningSinceNs;

    /** Those of the answers in flight too, where a chunk counts as one. */
    public long outputTokens() {
        return tokens.sum();
    }

    public long requestsEnded() {
        return requests.sum();
    }

    /** The gaps between slices are left out. */
    public synchronized long elapsedMs() {
        return (earlierNs + (runningSinceNs == null ? 0 : System.nanoTime() - runningSinceNs)) / 1_000_000;
    }

    synchronized void start() {
        runningSinceNs = System.nanoTime();
    }

    synchronized void stop() {
        earlierNs += runningSinceNs == null ? 0 : System.nanoTime() - runningSinceNs;
        runningSinceNs = null;
    }

    void addTokens(int count) {
        tokens.add(count);
    }

    void requestEnded() {
        requests.increment();
    }
}
