package dev.paceproof.simulator;

import dev.paceproof.simulator.dialects.Dialect;
import dev.paceproof.simulator.serving.Fault;
import dev.paceproof.simulator.serving.Settings;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One launch, with every flag checked and every random draw made. */
record Launch(
        InetSocketAddress address,
        Dialect dialect,
        Settings settings,
        double timeFactor,
        @Nullable String apiKey,
        long startDelayNanos,
        int holdMemoryMb) {
    boolean has(Fault fault) {
        return settings.faults().kinds().contains(fault);
    }
}
