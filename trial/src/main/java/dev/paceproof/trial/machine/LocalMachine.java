package dev.paceproof.trial.machine;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.engine.launch.Orphans;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchRequest;
import dev.paceproof.trial.launch.SideRunner;
import java.util.function.Consumer;

/** This host, with real processes and real time. */
public final class LocalMachine implements Machine {
    private final Home home;
    private final Launcher launcher;

    public LocalMachine(Home home) {
        this.home = home;
        this.launcher = new LocalLauncher(home);
    }

    @Override
    public Host describe() {
        return Hosts.describe();
    }

    @Override
    public MonotonicClock clock() {
        return MonotonicClock.SYSTEM;
    }

    @Override
    public Lock lock(Consumer<String> whileWaiting) throws InterruptedException {
        MachineLock lock = MachineLock.acquire(whileWaiting);
        try {
            // Whoever held the lock may have been killed while this run waited for it.
            Orphans.reap(home);
        } catch (RuntimeException | Error e) {
            lock.close();
            throw e;
        }
        return lock::close;
    }

    @Override
    public Fingerprint fingerprint(Side side) {
        return new Fingerprints(home).of(side);
    }

    @Override
    public void prepare(Side side, Consumer<String> notes) throws InterruptedException {
        launcher.prepare(side, notes);
    }

    @Override
    public Launch launch(LaunchContext context, LaunchRequest request) throws InterruptedException {
        return new SideRunner(context, launcher, request).run();
    }
}
