package dev.paceproof.trial.machine;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.engine.launch.Orphans;
import dev.paceproof.engine.telemetry.EnergyMeter;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchRequest;
import dev.paceproof.trial.launch.SideRunner;
import java.util.List;
import java.util.function.Consumer;

/** This host, with real processes and real time. */
public final class LocalMachine implements Machine {
    private final Home home;
    private final Launcher launcher;
    private final Gpus gpus = Gpus.ofThisHost();

    public LocalMachine(Home home) {
        this.home = home;
        this.launcher = new LocalLauncher(home, gpus);
    }

    @Override
    public Host describe() {
        return Hosts.describe(gpus);
    }

    @Override
    public MonotonicClock clock() {
        return MonotonicClock.SYSTEM;
    }

    @Override
    public void requireFit(TrialSpec spec) {
        spec.possibleSides().forEach(this::claims);
        if (spec.policy().primaryMetric() == Policy.PrimaryMetric.JOULES_PER_TOKEN && !EnergyMeter.isPossible(gpus)) {
            throw new InputException(
                    "primary_metric joules_per_token cannot be measured here: there is no GPU, and no RAPL counter that this user may read. Choose another metric.");
        }
    }

    private List<GpuClaim> claims(Side side) {
        return GpuClaim.of(side, System.getenv(), gpus);
    }

    @Override
    public Lock lock(List<Side> sides, Consumer<String> whileWaiting) throws InterruptedException {
        List<List<GpuClaim>> claims = sides.stream().map(this::claims).toList();
        MachineLock lock = MachineLock.acquire(
                claims.contains(List.of())
                        ? List.of()
                        : claims.stream().flatMap(List::stream).distinct().toList(),
                whileWaiting);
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
