package dev.paceproof.engine.launch;

import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.engine.telemetry.Monitor;
import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.input.InputException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process tree on this machine. */
final class LocalEngine implements Engine {
    /** @param relay copies the tree's output to this JVM */
    record Running(
            Process root,
            Process relay,
            ProcessTree tree,
            Watchdog watchdog,
            EngineLog log,
            Supervisors supervisors,
            long startedNs,
            Supplier<Optional<Hooks.Failure>> afterStop,
            Runnable reclaimCache,
            Runnable afterEnd) {}

    record Addresses(URI url, List<URI> ready, List<URI> metrics) {}

    private final URI url;
    private final Addresses addresses;
    private final Running running;
    private final Monitor monitor;
    private final Pauser pauser;
    private final ProcessIdentities identities;
    private final CompileCache cache;
    private final @Nullable CacheContent cacheContent;
    private final Duration grace;
    private final Object stopping = new Object();
    private OptionalInt exitStatus = OptionalInt.empty();
    private boolean signalled;
    private Optional<Hooks.Failure> afterFailure = Optional.empty();
    private volatile @Nullable Double unloadMs;
    private @Nullable Telemetry telemetry;

    LocalEngine(
            Addresses addresses,
            Running running,
            Monitor monitor,
            Pauser pauser,
            ProcessIdentities identities,
            CompileCache cache,
            @Nullable CacheContent cacheContent,
            Duration grace) {
        this.cacheContent = cacheContent;
        this.addresses = addresses;
        url = addresses.url();
        this.running = running;
        this.monitor = monitor;
        this.pauser = pauser;
        this.identities = identities;
        this.cache = cache;
        this.grace = grace;
    }

    @Override
    public URI url() {
        return url;
    }

    @Override
    public List<URI> readyUrls() {
        return addresses.ready();
    }

    @Override
    public List<URI> metricsUrls() {
        return addresses.metrics();
    }

    @Override
    public synchronized OptionalInt exitStatus() {
        if (exitStatus.isEmpty() && !signalled && !running.root().isAlive()) {
            int status = running.root().exitValue();
            // Workers often linger after their server has crashed.
            if (running.tree().isEmpty() || (status != 0 && !Ports.isListening(url))) {
                exitStatus = OptionalInt.of(status);
            }
        }
        return exitStatus;
    }

    @Override
    public void throwIfUnsupervised() {
        running.supervisors().throwIfFailed();
    }

    @Override
    public List<ProcessIdentity> processes() {
        running.tree().look();
        return identities.of(running.tree().measured());
    }

    @Override
    public Optional<Started> started() {
        return Optional.of(new Started(running.startedNs(), running.root().pid(), cache.folder(), cacheContent));
    }

    @Override
    public @Nullable Double unloadMs() {
        return unloadMs;
    }

    @Override
    public @Nullable ResourceLog resources() {
        return monitor.resources();
    }

    @Override
    public void beginTimed() {
        monitor.beginTimed();
    }

    @Override
    public void endTimed() {
        monitor.endTimed();
    }

    /** Under the lock of {@link #stop}, so that the shutdown hook never ends a tree that is about to be paused. */
    @Override
    public void pause() {
        synchronized (stopping) {
            if (telemetry == null) {
                Optional<String> obstacle = pauser.pause();
                monitor.paused();
                if (obstacle.isPresent() && exitStatus().isEmpty()) {
                    throw new InputException("An engine cannot be paused here: " + obstacle.get()
                            + ". Run without --interleave (policy.interleave).");
                }
            }
        }
    }

    @Override
    public Pause resume() {
        synchronized (stopping) {
            monitor.resuming();
            return pauser.resume();
        }
    }

    @Override
    public void freezePeaks() {
        monitor.freezePeaks();
    }

    @Override
    public boolean cacheWasEmpty() {
        return cache.wasEmpty();
    }

    @Override
    public Telemetry stop() {
        synchronized (stopping) {
            if (telemetry == null) {
                resume();
                Telemetry measured = monitor.finish(this::endTree);
                telemetry = afterFailure
                        .map(failure -> measured.withAfterFailure(failure.clause()))
                        .orElse(measured);
                boolean endedByItself = exitStatus().isPresent();
                unloadMs = endedByItself ? null : monitor.unloadMs();
                tidy(endedByItself);
                RunningEngines.remove(this);
            }
            return telemetry;
        }
    }

    private void endTree() {
        synchronized (this) {
            signalled = exitStatus().isEmpty();
        }
        running.watchdog().container().ifPresent(container -> container.remove(grace));
        running.tree().end(grace);
        // Before the wait for GPU memory, which may be held by what this command stops.
        afterFailure = running.afterStop().get();
    }

    private void tidy(boolean endedByItself) {
        running.watchdog().dismiss(running.tree().lastSeen().isEmpty());
        if (!running.log().awaitEnd()) {
            running.relay().toHandle().destroyForcibly();
            running.log().awaitEnd();
        }
        running.log().close();
        running.reclaimCache().run();
        cache.release(!endedByItself && !RunningEngines.shuttingDown());
        running.afterEnd().run();
    }

    @Override
    public String logTail() {
        if (exitStatus().isPresent()) {
            running.log().awaitEnd();
        }
        return running.log().tail();
    }
}
