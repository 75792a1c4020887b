package dev.paceproof.engine.launch;

import dev.paceproof.engine.telemetry.HostWatch;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A server that someone else runs: nothing is started or stopped, and only the host around it is watched. */
record RemoteEngine(URI url, List<URI> metricsUrls, HostWatch host) implements Engine {
    @Override
    public OptionalInt exitStatus() {
        return OptionalInt.empty();
    }

    @Override
    public List<ProcessIdentity> processes() {
        return List.of();
    }

    @Override
    public void beginTimed() {
        host.begin();
    }

    @Override
    public void endTimed() {
        host.end();
    }

    @Override
    public void freezePeaks() {}

    @Override
    public boolean cacheWasEmpty() {
        return false;
    }

    @Override
    public Telemetry stop() {
        return new Telemetry(null, null, host.foreignCores(), 0, 0, host.load());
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
