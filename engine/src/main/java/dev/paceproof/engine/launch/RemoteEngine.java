package dev.paceproof.engine.launch;

import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A server that someone else runs: nothing is started, stopped or seen. */
record RemoteEngine(URI url) implements Engine {
    @Override
    public OptionalInt exitStatus() {
        return OptionalInt.empty();
    }

    @Override
    public List<ProcessIdentity> processes() {
        return List.of();
    }

    /** The server may be on this host, where its work could not be told from a stranger's. */
    @Override
    public void beginTimed() {}

    @Override
    public void endTimed() {}

    @Override
    public void freezePeaks() {}

    @Override
    public boolean cacheWasEmpty() {
        return false;
    }

    @Override
    public Telemetry stop() {
        return new Telemetry(null, null, null, 0, 0);
    }

    @Override
    public String logTail() {
        return "";
    }

    @Override
    public Optional<Started> started() {
        return Optional.empty();
    }

    @Override
    public @Nullable Double unloadMs() {
        return null;
    }

    @Override
    public @Nullable ResourceLog resources() {
        return null;
    }
}
