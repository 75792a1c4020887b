package dev.paceproof.trial.launch;

import dev.paceproof.checks.fidelity.Scorer;
import dev.paceproof.core.identity.Fingerprint;
import dev.paceproof.core.identity.ProcessIdentity;
import dev.paceproof.core.identity.Secrets;
import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.Failure;
import dev.paceproof.core.trial.Launch;
import dev.paceproof.core.trial.Phase;
import dev.paceproof.core.trial.ScoringMethod;
import dev.paceproof.core.trial.TrialFiles;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.ready.Readiness;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one side through one launch: start, canaries, warm-up, timed load, canaries, long checks, scoring, stop. */
public final class SideRunner {
    /** A dying engine drops its connections a moment before its exit can be seen. */
    private static final Duration EXIT_GRACE = Duration.ofMillis(300);

    /** What a baseline should score once its own launch is known. */
    public interface Unscored {
        List<AnswerPair> given(Launch baseline);
    }

    private final TrialSpec spec;
    private final Side side;
    private final BlockPlan plan;
    private final LaunchLedger ledger;
    private final Secrets secrets;
    private final Consumer<String> doing;

    public SideRunner(
            TrialSpec spec,
            Side side,
            BlockPlan plan,
            TrialFiles files,
            Instant startedAt,
            Secrets secrets,
            Consumer<String> doing) {
        this.spec = spec;
        this.side = side;
        this.plan = plan;
        this.ledger = new LaunchLedger(files, plan, side.name(), startedAt);
        this.secrets = secrets;
        this.doing = doing;
    }

    /** The scoring method is null until a baseline has been tried for one. */
    public Launch run(
            Launcher launcher,
            Fingerprint fingerprint,
            BlockPrompts prompts,
            @Nullable ScoringMethod method,
            Unscored unscored)
            throws InterruptedException {
        doing.accept("starting");
        long startNs = System.nanoTime();
        Engine engine;
        try {
            engine = launcher.launch(side, fingerprint, ledger.file(TrialFiles.ENGINE_LOG));
        } catch (IOException e) {
            ledger.failure = new Failure(
                    Failure.Kind.START, secrets.scrub("could not be started: " + e.getMessage()), null, null);
            ledger.save();
            return ledger.launch();
        }
        try (engine;
                Server server =
                        Server.at(engine.url(), spec.workload().request().headers())) {
            ledger.primedCache = engine.cacheWasEmpty();
            try {
                Capabilities capabilities = awaitReady(engine, server, startNs);
                boolean trusted = side.name().equals(Side.BASELINE) || plan.purpose() == BlockPlan.Purpose.CHECK;
                PhaseRunner phases = new PhaseRunner(server, capabilities, spec, trusted, ledger, secrets, doing);
                switch (plan.purpose()) {
                    case PAIR -> measure(engine, phases, fit(prompts, server, capabilities));
                    case CHECK -> check(phases, prompts, server, capabilities);
                    case SCORING -> {}
                }
                if (side.name().equals(Side.BASELINE)) {
                    score(Scorer.of(server, capabilities, spec.workload()), method, unscored);
                }
            } catch (LaunchFailed failed) {
                ledger.failure = explain(failed, engine);
                ledger.save();
            }
            doing.accept("stopping");
            ledger.telemetry = engine.stop();
        }
        ledger.save();
        return ledger.launch();
    }

    private Capabilities awaitReady(Engine engine, Server server, long startNs)
            throws LaunchFailed, InterruptedException {
        String model = side.model() != null ? side.model() : spec.workload().model();
        Readiness.Outcome outcome = Readiness.await(
                server, model, spec.workload(), Duration.ofMillis(side.startTimeoutMs()), engine::exitStatus);
        ledger.startupNs = System.nanoTime() - startNs;
        ledger.processes = engine.processes();
        return switch (outcome) {
            case Readiness.NotReady(String reason) -> throw new LaunchFailed(Failure.Kind.START, reason, null);
            case Readiness.Ready(Capabilities capabilities) -> {
                ledger.capabilities = capabilities;
                yield capabilities;
            }
        };
    }

    private Planner fit(BlockPrompts prompts, Server server, Capabilities capabilities)
            throws LaunchFailed, InterruptedException {
        long startNs = System.nanoTime();
        Planner planner = prompts.planner(side, server, capabilities);
        ledger.requestsNs += System.nanoTime() - startNs;
        return planner;
    }

    private void check(PhaseRunner phases, BlockPrompts prompts, Server server, Capabilities capabilities)
            throws LaunchFailed, InterruptedException {
        try {
            phases.canaries(Phase.CANARY_BEFORE, 1);
            Optional<RequestPlan> replay = prompts.replay();
            phases.checkLoad(
                    replay.isPresent()
                            ? replay.get()
                            : fit(prompts, server, capabilities).timed(plan.seed()));
            laterCanaries(phases);
            phases.sampling(plan.seed());
        } catch (LaunchFailed failed) {
            // The suites still have much to say of a server that fails now and then.
            phases.suites();
            throw failed;
        }
        phases.suites();
    }

    private void laterCanaries(PhaseRunner phases) throws LaunchFailed, InterruptedException {
        if (spec.checks().canaryConcurrency() > 1) {
            phases.canaries(Phase.CANARY_UNDER_LOAD, spec.checks().canaryConcurrency());
        }
        phases.canaries(Phase.CANARY_AFTER, 1);
    }

    private void measure(Engine engine, PhaseRunner phases, Planner planner) throws LaunchFailed, InterruptedException {
        phases.canaries(Phase.CANARY_BEFORE, 1);
        phases.load(Phase.WARMUP, planner.warmup(plan.seed()));
        engine.beginTimed();
        phases.load(Phase.LOAD, planner.timed(plan.seed()));
        engine.endTimed();
        if (plan.topUp() > 0) {
            phases.load(Phase.TOP_UP, planner.untimed(plan.seed(), plan.topUp()));
        }
        laterCanaries(phases);
        engine.freezePeaks();
        // Engines start workers as load arrives, so the tree is only whole now.
        List<ProcessIdentity> grown = engine.processes();
        ledger.processes = grown.size() > ledger.processes.size() ? grown : ledger.processes;
        if (plan.longChecks()) {
            phases.sampling(plan.seed());
            phases.suites();
        }
        if (engine.exitStatus().isPresent()) {
            throw new LaunchFailed(Failure.Kind.CRASH, "was gone after its last answer", null);
        }
    }

    private void score(Optional<Scorer> scorer, @Nullable ScoringMethod known, Unscored unscored)
            throws LaunchFailed, InterruptedException {
        if (spec.policy().fidelity() == Policy.Fidelity.EXACT) {
            return;
        }
        long startNs = System.nanoTime();
        try {
            ledger.scoringMethod = known != null
                    ? known
                    : scorer.isPresent() && scorer.get().works() ? scorer.get().method() : ScoringMethod.TEXT;
            List<AnswerPair> answers = unscored.given(ledger.launch());
            for (AnswerPair answer : answers) {
                doing.accept("scoring " + (ledger.scores.size() + 1) + " of " + answers.size());
                ledger.scores.add(scorer.orElseThrow(() -> new IOException("it no longer offers a way to score"))
                        .score(answer));
            }
        } catch (IOException e) {
            throw new LaunchFailed(Failure.Kind.SCORING, "failed while scoring answers: " + e.getMessage(), null);
        } finally {
            ledger.scoringNs = System.nanoTime() - startNs;
        }
    }

    private Failure explain(LaunchFailed failed, Engine engine) throws InterruptedException {
        long deadlineNs = System.nanoTime() + EXIT_GRACE.toNanos();
        while (side.launched() && engine.exitStatus().isEmpty() && System.nanoTime() < deadlineNs) {
            Thread.sleep(10);
        }
        OptionalInt exit = engine.exitStatus();
        boolean crashed = exit.isPresent() && failed.kind != Failure.Kind.START;
        String message = String.valueOf(failed.getMessage()).replaceAll("\\.$", "");
        return new Failure(
                crashed ? Failure.Kind.CRASH : failed.kind,
                secrets.scrub(crashed ? "died with exit status " + exit.getAsInt() + ", and " + message : message),
                failed.prompt == null ? null : Format.shortened(failed.prompt, 4000),
                side.launched() ? engine.logTail() : null);
    }
}
