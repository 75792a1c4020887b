package dev.paceproof.trial.launch;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.evidence.trial.TrialFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds up one launch's record, and writes it after every step. */
final class LaunchRecorder {
    private final TrialFiles files;
    private final Disclosure disclosure;
    private final BlockPlan plan;
    private final String side;
    private final Instant startedAt;

    final SortedMap<Phase, PhaseRecord> phases = new TreeMap<>();
    final Map<Phase, List<RequestRecord>> requests = new EnumMap<>(Phase.class);
    final List<CheckOutcome> checks = new ArrayList<>();
    final List<AnswerScore> scores = new ArrayList<>();
    List<ProcessIdentity> processes = List.of();
    boolean primedCache;

    @Nullable
    Engine engine;

    @Nullable
    Capabilities capabilities;

    @Nullable
    Survey survey;

    @Nullable
    ScoringMethod scoringMethod;

    @Nullable
    Failure failure;

    @Nullable
    Telemetry telemetry;

    @Nullable
    QualificationLaunch release;

    long startupNs;
    long requestsNs;
    long scoringNs;

    LaunchRecorder(TrialFiles files, Disclosure disclosure, BlockPlan plan, String side, Instant startedAt) {
        this.files = files;
        this.disclosure = disclosure;
        this.plan = plan;
        this.side = side;
        this.startedAt = startedAt;
    }

    Path file(String name) {
        return files.launchFile(plan.block(), plan.attempt(), side, name);
    }

    /** A phase's requests so far, in order, with their texts left in the file. */
    List<RequestRecord> readBack(Phase phase) {
        return files.readRequests(file(phase.fileName()));
    }

    Path engineLog() {
        return disclosure.engineLog(files, plan.block(), plan.attempt(), side);
    }

    Launch launch() {
        return new Launch(
                disclosure.applyTo(new LaunchRecord(
                        side,
                        startedAt,
                        primedCache,
                        capabilities,
                        processes,
                        phases,
                        checks,
                        scoringMethod,
                        scores,
                        failure,
                        telemetry,
                        new LaunchRecord.Times(startupNs / 1_000_000, requestsNs / 1_000_000, scoringNs / 1_000_000),
                        plan.purpose(),
                        release == null ? null : release.observation(),
                        survey)),
                requests);
    }

    /** Writes nothing once Paceproof is being stopped or has failed: what it sees from then on is its own doing, not the engine's. */
    void save() throws InterruptedException {
        if (LocalLauncher.shuttingDown() || Thread.currentThread().isInterrupted()) {
            throw new InterruptedException();
        }
        if (engine != null) {
            engine.throwIfUnsupervised();
        }
        files.writeLaunch(plan.block(), plan.attempt(), launch().record());
    }
}
