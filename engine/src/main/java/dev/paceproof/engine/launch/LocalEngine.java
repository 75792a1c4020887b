package dev.paceproof.engine.launch;

import dev.paceproof.core.identity.ProcessIdentity;
import dev.paceproof.core.identity.Telemetry;
import dev.paceproof.engine.process.Ports;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.telemetry.Monitor;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A process tree on this machine. */
final class LocalEngine implements Engine {
    /** @param relay copies the tree's output to this JVM */
    record Running(Process root, Process relay, ProcessTree tree, Watchdog watchdog, EngineLog log) {}

    private final URI url;
    private final Running running;
    private final Monitor monitor;
    private final ProcessIdentities identities;
    private final CompileCache cache;
    private final Duration grace;
    private final Object stopping = new Object();
    private OptionalInt exitStatus = OptionalInt.empty();
    private boolean signalled;
    private @Nullable Telemetry telemetry;

    LocalEngine(
            URI url,
            Running running,
            Monitor monitor,
            ProcessIdentities identities,
            CompileCache cache,
            Duration grace) {
        this.url = url;
        this.running = running;
        this.monitor = monitor;
        this.identities = identities;
        this.cache = cache;
        this.grace = grace;
    }

    @Override
    public URI url() {
        return url;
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
    public List<ProcessIdentity> processes() {
        running.tree().look();
        return identities.of(running.tree().lastSeen());
    }

    @Override
    public void beginTimed() {
        monitor.beginTimed();
    }

    @Override
    public void endTimed() {
        monitor.endTimed();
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
                telemetry = monitor.finish(this::endTree);
                RunningEngines.remove(this);
            }
            return telemetry;
        }
    }

    private void endTree() {
        boolean endedByItself;
        synchronized (this) {
            endedByItself = exitStatus().isPresent();
            signalled = true;
        }
        running.tree().end(grace);
        running.watchdog().dismiss(running.tree().lastSeen().isEmpty());
        if (!running.log().awaitEnd()) {
            running.relay().toHandle().destroyForcibly();
            running.log().awaitEnd();
        }
        if (!endedByItself && !RunningEngines.shuttingDown()) {
            cache.markUsed();
        }
    }

    @Override
    public String logTail() {
        if (exitStatus().isPresent()) {
            running.log().awaitEnd();
        }
        return running.log().tail();
    }
}
