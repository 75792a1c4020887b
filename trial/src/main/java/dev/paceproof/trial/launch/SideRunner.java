package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.checks.ask.ResolvedSettings;
import dev.paceproof.checks.fidelity.Scorer;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Terms;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.Survey;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.repeats.Flakes;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.ready.Readiness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Takes one side through one launch: start, canaries, warm-up, timed load, canaries, long checks, scoring, stop. */
public final class SideRunner {
    /** A dying engine drops its connections a moment before its exit can be seen. */
    private static final Duration EXIT_GRACE = Duration.ofMillis(300);

    private final LaunchContext site;
    private final Launcher launcher;
    private final LaunchRequest request;
    private final TrialSpec spec;
    private final Side side;
    private final BlockPlan plan;
    private final LaunchRecorder ledger;
    private final Secrets secrets;
    private final Consumer<Activity> doing;
    private final Turns turns;

    public SideRunner(LaunchContext site, Launcher launcher, LaunchRequest request) {
        this.launcher = launcher;
        this.request = request;
        this.site = site;
        this.spec = site.spec();
        this.side = request.side();
        this.plan = request.plan();
        this.ledger = new LaunchRecorder(
                site.files(),
                Disclosure.of(spec.plan()),
                plan,
                side.name(),
                site.clock().instant());
        this.secrets = site.secrets();
        this.doing = request.doing();
        this.turns = request.turns();
    }

    /** The engine is stopped however this ends. A failure of Paceproof's own is thrown, and never recorded as the engine's. */
    public Launch run() throws InterruptedException {
        doing.accept(Activity.of("starting"));
        QualificationLaunch release = spec.plan() instanceof Qualification qualification
                ? new QualificationLaunch(site, qualification, side, plan)
                : null;
        ledger.release = release;
        long startNs = System.nanoTime();
        Engine engine;
        try {
            engine = launcher.launch(
                    side,
                    request.fingerprint(),
                    ledger.engineLog(),
                    release == null ? Launcher.Options.USUAL : release.options());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ledger.engine = engine;
        try (engine;
                Server server =
                        Server.at(engine.url(), spec.workload().request().headers())) {
            ledger.primedCache = engine.cacheWasEmpty();
            try {
                if (release != null) {
                    release.started(engine);
                }
                serve(engine, server, awaitReady(engine, server, startNs));
            } catch (LaunchFailed failed) {
                ledger.failure = explain(failed, engine);
                turns.throwIfCrowdedOut(engine);
                // A flake is written only after the stop, so that a kill meanwhile does not make it its side's fault.
                if (!Flakes.mayRepeat(site.rules(), spec, side.name(), ledger.failure)) {
                    ledger.save();
                }
            } catch (Turns.CalledOff _) {
                // What it has done so far is kept, and makes no pair.
            }
            doing.accept(Activity.of("stopping"));
            ledger.telemetry = engine.stop();
        }
        ledger.save();
        return ledger.launch();
    }

    private void serve(Engine engine, Server server, Readiness.Ready ready) throws LaunchFailed, InterruptedException {
        Capabilities capabilities = settleTerms(server, ready.capabilities());
        if (site.terms().outdated()) {
            return;
        }
        // A check's one server stands first too, so its answers can become a reference.
        boolean trusted = side.name().equals(spec.baselineName());
        PhaseRunner phases = phasesOn(server, capabilities, trusted);
        if (ledger.release != null) {
            // The first answer came before there were terms, and its repeat must be asked as it was.
            ledger.release.answered(ready, phasesOn(server, ready.capabilities(), trusted));
        }
        switch (plan.purpose()) {
            case PAIR, CONFIRM, SCREEN -> measure(engine, server, phases, fit(server, capabilities));
            case CHECK -> check(phases, server, capabilities);
            case SMOKE -> {
                requireNonNull(ledger.release).smoke(phases);
                requireAlive(engine);
            }
            case SCORING, STARTUP, RELOAD -> {}
        }
        if (trusted
                && Set.of(Purpose.PAIR, Purpose.CONFIRM, Purpose.SCREEN, Purpose.SCORING)
                        .contains(plan.purpose())) {
            turns.awaitScoring(engine);
            score(
                    site.rules().asks(Procedure.SCORING_ACROSS_MARKS)
                            ? Scorer.acrossMarks(server, capabilities, spec.workload(), site.baselineTokens())
                            : Scorer.of(server, capabilities, spec.workload()));
        }
    }

    private Capabilities settleTerms(Server server, Capabilities probed) throws InterruptedException {
        if (!site.rules().asks(Procedure.SAME_REQUEST_FIELDS) || !site.terms().apply()) {
            return probed;
        }
        long startNs = System.nanoTime();
        doing.accept(Activity.of("probing"));
        ledger.survey = new Survey(
                site.terms().learn(side.name(), server, probed), ResolvedSettings.read(server, probed, secrets));
        Terms terms = requireNonNull(site.terms().terms());
        if (!terms.reusesConnections()) {
            server.reuseNoConnection();
        }
        ledger.requestsNs += System.nanoTime() - startNs;
        ledger.capabilities = probed.on(terms);
        return ledger.capabilities;
    }

    private PhaseRunner phasesOn(Server server, Capabilities capabilities, boolean trusted) {
        PhaseRunner phases = new PhaseRunner(server, capabilities, spec, trusted, ledger, secrets, doing);
        if (site.rules().asks(Procedure.SCORING_ACROSS_MARKS)) {
            phases.askForFewerLogprobsIfRefused();
        }
        return phases;
    }

    private Readiness.Ready awaitReady(Engine engine, Server server, long startNs)
            throws LaunchFailed, InterruptedException {
        String model = side.model() != null ? side.model() : spec.workload().model();
        Readiness.Outcome outcome = Readiness.await(
                server,
                model,
                spec.workload(),
                ledger.release == null ? Readiness.Question.shortest(spec.workload()) : ledger.release.firstQuestion(),
                Duration.ofMillis(side.startTimeoutMs()),
                engine::exitStatus);
        ledger.startupNs = System.nanoTime() - startNs;
        ledger.processes = engine.processes();
        return switch (outcome) {
            case Readiness.NotReady(String reason) -> throw new LaunchFailed(Failure.Kind.START, reason, null);
            case Readiness.Ready ready -> {
                ledger.capabilities = site.rules().asks(Procedure.SCORING_ACROSS_MARKS)
                        ? Dialects.withIdsAtTheEnd(ready.capabilities())
                        : ready.capabilities();
                yield new Readiness.Ready(ledger.capabilities, ready.answer(), ready.healthyNs(), ready.answeredNs());
            }
        };
    }

    private Planner fit(Server server, Capabilities capabilities) throws LaunchFailed, InterruptedException {
        long startNs = System.nanoTime();
        Planner planner = site.prompts().planner(side, server, capabilities);
        ledger.requestsNs += System.nanoTime() - startNs;
        return planner;
    }

    private void check(PhaseRunner phases, Server server, Capabilities capabilities)
            throws LaunchFailed, InterruptedException {
        try {
            phases.canaries(Phase.CANARY_BEFORE, 1);
            Optional<RequestPlan> replay = site.prompts().replay();
            phases.checkLoad(
                    replay.isPresent()
                            ? replay.get()
                            : fit(server, capabilities).timed(plan.seed()));
            laterCanaries(phases);
            phases.sampling(plan.seed());
        } catch (LaunchFailed failed) {
            // The suites still have much to say of a server that fails now and then.
            phases.suites(_ -> true);
            throw failed;
        }
        phases.suites(_ -> true);
    }

    private void laterCanaries(PhaseRunner phases) throws LaunchFailed, InterruptedException {
        if (spec.checks().canaryConcurrency() > 1) {
            phases.canaries(Phase.CANARY_UNDER_LOAD, spec.checks().canaryConcurrency());
        }
        phases.canaries(Phase.CANARY_AFTER, 1);
    }

    private void measure(Engine engine, Server server, PhaseRunner phases, Planner planner)
            throws LaunchFailed, InterruptedException {
        phases.canaries(Phase.CANARY_BEFORE, 1);
        if (turns.slicing().isPresent()) {
            // The other side is probed before this launch ends, and may want other terms.
            site.terms().use();
        }
        turns.awaitWarmup(engine);
        phases.load(Phase.WARMUP, planner.warmup(plan.seed()));
        if (side.name().equals(spec.baselineName())) {
            site.loadSize().settle(ledger.launch());
        }
        // A side that takes turns learns the load's size only once the other has warmed up too.
        turns.awaitSlice(0, engine);
        phases.timedLoad(
                planner.withTraffic(site.loadSize().workload().traffic()).timed(plan.seed()),
                new TimedSlices(turns, engine));
        turns.awaitChecks(engine);
        requireIdleWhilePaused();
        if (plan.topUp() > 0) {
            phases.load(Phase.TOP_UP, planner.untimed(plan.seed(), plan.topUp()));
        }
        if (plan.greedyRepeats() > 0) {
            phases.inParts(
                    Phase.GREEDY_LOAD,
                    List.of(planner.repeated(plan.seed(), plan.greedyRepeats())),
                    spec.workload().request().greedy());
        }
        if (ledger.release != null) {
            ledger.release.afterLoad(phases, planner);
        }
        // They come after the timed load, so leaving them out favours neither side.
        if (site.rules().asks(Procedure.FEWER_BASELINE_CANARIES)
                && plan.baselineKnown()
                && ledger.release == null
                && side.name().equals(spec.baselineName())) {
            phases.skip(Phase.CANARY_AFTER);
        } else {
            laterCanaries(phases);
        }
        engine.freezePeaks();
        if (ledger.release != null) {
            ledger.release.collect();
        }
        // Engines start workers as load arrives, so the tree is only whole now.
        List<ProcessIdentity> grown = engine.processes();
        ledger.processes = grown.size() > ledger.processes.size() ? grown : ledger.processes;
        if (plan.longChecks()) {
            DamageRequests.send(site, phases, ledger);
            Optional<Integer> reasonedTokens = site.terms().reasonedTokens();
            if (reasonedTokens.isPresent()) {
                phases.reasoned(plan.seed(), reasonedTokens.get());
            }
            phases.sampling(plan.seed());
            phases.suites(_ -> true);
        }
        new CoveragePass(site, phases, ledger, planner).runIfDue(side, plan, server);
        requireAlive(engine);
    }

    private void requireIdleWhilePaused() throws LaunchFailed {
        OptionalLong cpuMs = turns.cpuMsOutOfTurn();
        if (cpuMs.isPresent()) {
            throw new LaunchFailed(
                    Failure.Kind.RAN_WHILE_PAUSED,
                    "used " + Format.duration(cpuMs.getAsLong())
                            + " of CPU time in the other side's turns, though it had been paused",
                    null);
        }
    }

    private static void requireAlive(Engine engine) throws LaunchFailed {
        if (engine.exitStatus().isPresent()) {
            throw new LaunchFailed(Failure.Kind.CRASH, "was gone after its last answer", null);
        }
    }

    private void score(Optional<Scorer> scorer) throws LaunchFailed, InterruptedException {
        if (spec.policy().fidelity() == Policy.Fidelity.EXACT) {
            return;
        }
        long startNs = System.nanoTime();
        try {
            ScoringMethod known = request.scoringMethod();
            ledger.scoringMethod = known != null
                    ? known
                    : scorer.isPresent() && scorer.get().works() ? scorer.get().method() : ScoringMethod.TEXT;
            for (Side other : spec.sides().subList(1, spec.sides().size())) {
                List<AnswerPair> answers = request.unscored().given(ledger.launch(), other.name());
                while (!answers.isEmpty() && ledger.scoringMethod != ScoringMethod.TEXT) {
                    for (AnswerPair answer : answers) {
                        doing.accept(
                                Activity.of("scoring answer " + (ledger.scores.size() + 1) + ", of " + other.name()));
                        ledger.scores.add(
                                scorer.orElseThrow(() -> new IOException("it no longer offers a way to score"))
                                        .score(answer)
                                        .of(other.name()));
                    }
                    answers = request.unscored().given(ledger.launch(), other.name());
                }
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
