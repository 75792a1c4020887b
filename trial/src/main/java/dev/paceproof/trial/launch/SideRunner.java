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

    /** The gates are asked between batches, since a damaged side fails on a few answers and the rest can be spared. */
    private static final int SCORED_AT_ONCE = 16;

    private final LaunchContext context;
    private final Launcher launcher;
    private final LaunchRequest request;
    private final TrialSpec spec;
    private final Side side;
    private final BlockPlan plan;
    private final LaunchRecorder recorder;
    private final Secrets secrets;
    private final Consumer<Activity> doing;
    private final Turns turns;

    public SideRunner(LaunchContext context, Launcher launcher, LaunchRequest request) {
        this.launcher = launcher;
        this.request = request;
        this.context = context;
        this.spec = context.spec();
        this.side = request.side();
        this.plan = request.plan();
        this.recorder = new LaunchRecorder(
                context.files(),
                Disclosure.of(spec.plan(), context.rules().asks(Procedure.GUARDED_CONTEST)),
                plan,
                side.name(),
                context.clock().instant());
        this.secrets = context.secrets();
        this.doing = request.doing();
        this.turns = request.turns();
    }

    /** The engine is stopped however this ends. A failure of Paceproof's own is thrown, and never recorded as the engine's. */
    public Launch run() throws InterruptedException {
        doing.accept(Activity.of("starting"));
        QualificationLaunch release = spec.plan() instanceof Qualification qualification
                ? new QualificationLaunch(context, qualification, side, plan)
                : null;
        recorder.release = release;
        long startNs = System.nanoTime();
        Engine engine;
        try {
            engine = launcher.launch(
                    side,
                    request.fingerprint(),
                    recorder.engineLog(),
                    release == null ? Launcher.Options.USUAL : release.options());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        recorder.engine = engine;
        try (engine;
                Server server =
                        Server.at(engine.url(), spec.workload().request().headers())) {
            recorder.primedCache = engine.cacheWasEmpty();
            server.readMetricsAt(engine.metricsUrls());
            try {
                if (release != null) {
                    release.started(engine);
                }
                serve(
                        engine,
                        server,
                        awaitReady(
                                engine,
                                server,
                                engine.started().map(Engine.Started::atNs).orElse(startNs)));
            } catch (LaunchFailed failed) {
                recorder.failure = explain(failed, engine);
                turns.throwIfCrowdedOut(engine);
                // A flake is written only after the stop, so that a kill meanwhile does not make it its side's fault.
                if (!Flakes.mayRepeat(context.rules(), spec, side.name(), recorder.failure)) {
                    recorder.save();
                }
            } catch (Turns.CalledOff _) {
                // What it has done so far is kept, and makes no pair.
            }
            doing.accept(Activity.of("stopping"));
            recorder.telemetry = engine.stop();
        }
        recorder.save();
        return recorder.launch();
    }

    private void serve(Engine engine, Server server, Readiness.Ready ready) throws LaunchFailed, InterruptedException {
        Capabilities capabilities = settleTerms(server, ready.capabilities());
        if (context.terms().outdated()) {
            return;
        }
        // A check's one server stands first too, so its answers can become a reference.
        boolean trusted = side.name().equals(spec.baselineName());
        PhaseRunner phases = phasesOn(server, capabilities, trusted);
        if (recorder.release != null) {
            // The first answer came before there were terms, and its repeat must be asked as it was.
            recorder.release.answered(ready, phasesOn(server, ready.capabilities(), trusted));
        }
        switch (plan.purpose()) {
            case PAIR, CONFIRM, SCREEN -> measure(engine, server, phases, fit(server, capabilities));
            case CHECK -> check(phases, server, capabilities);
            case SMOKE -> {
                requireNonNull(recorder.release).smoke(phases);
                requireAlive(engine);
            }
            case SCORING, STARTUP, RELOAD -> {}
        }
        if (trusted
                && Set.of(Purpose.PAIR, Purpose.CONFIRM, Purpose.SCREEN, Purpose.SCORING)
                        .contains(plan.purpose())) {
            turns.awaitScoring(engine);
            // An image has no token ids, so answers to it could only be scored after another prompt than they had.
            score(
                    spec.workload().prompts().facts().media()
                            ? Optional.empty()
                            : context.rules().asks(Procedure.SCORING_ACROSS_MARKS)
                                    ? Scorer.acrossMarks(
                                            server, capabilities, spec.workload(), context.baselineTokens())
                                    : Scorer.of(server, capabilities, spec.workload()));
        }
    }

    private Capabilities settleTerms(Server server, Capabilities probed) throws InterruptedException {
        if (!context.rules().asks(Procedure.SAME_REQUEST_FIELDS)
                || !context.terms().apply()) {
            return probed;
        }
        long startNs = System.nanoTime();
        doing.accept(Activity.of("probing"));
        recorder.survey = new Survey(
                context.terms().learn(side.name(), server, probed), ResolvedSettings.read(server, probed, secrets));
        Terms terms = requireNonNull(context.terms().terms());
        if (!terms.reusesConnections()) {
            server.reuseNoConnection();
        }
        recorder.requestsNs += System.nanoTime() - startNs;
        recorder.capabilities = probed.on(terms);
        return recorder.capabilities;
    }

    private PhaseRunner phasesOn(Server server, Capabilities capabilities, boolean trusted) {
        PhaseRunner phases = new PhaseRunner(server, capabilities, spec, trusted, recorder, secrets, doing);
        if (context.rules().asks(Procedure.SCORING_ACROSS_MARKS)) {
            phases.askForFewerLogprobsIfRefused();
        }
        return phases;
    }

    private Readiness.Ready awaitReady(Engine engine, Server server, long startNs)
            throws LaunchFailed, InterruptedException {
        String model = side.model() != null ? side.model() : spec.workload().model();
        Optional<Readiness.Outcome> waiting = Readiness.awaitAll(
                engine.readyUrls(), spec.workload(), Duration.ofMillis(side.startTimeoutMs()), engine::exitStatus);
        Readiness.Outcome outcome = waiting.isPresent()
                ? waiting.get()
                : Readiness.await(
                        server,
                        model,
                        spec.workload(),
                        recorder.release == null
                                ? Readiness.Question.shortest(spec.workload())
                                : recorder.release.firstQuestion(),
                        Duration.ofMillis(side.startTimeoutMs()),
                        engine::exitStatus);
        recorder.startupNs = System.nanoTime() - startNs;
        recorder.processes = engine.processes();
        return switch (outcome) {
            case Readiness.NotReady(String reason) -> throw new LaunchFailed(Failure.Kind.START, reason, null);
            case Readiness.Ready ready -> {
                recorder.capabilities = context.rules().asks(Procedure.SCORING_ACROSS_MARKS)
                        ? Dialects.withIdsAtTheEnd(ready.capabilities())
                        : ready.capabilities();
                yield new Readiness.Ready(recorder.capabilities, ready.answer(), ready.healthyNs(), ready.answeredNs());
            }
        };
    }

    private Planner fit(Server server, Capabilities capabilities) throws LaunchFailed, InterruptedException {
        long startNs = System.nanoTime();
        Planner planner = context.prompts().planner(side, server, capabilities);
        recorder.requestsNs += System.nanoTime() - startNs;
        return planner;
    }

    private void check(PhaseRunner phases, Server server, Capabilities capabilities)
            throws LaunchFailed, InterruptedException {
        try {
            phases.canaries(Phase.CANARY_BEFORE, 1);
            Optional<RequestPlan> replay = context.prompts().replay();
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
            context.terms().use();
        }
        turns.awaitWarmup(engine);
        phases.load(Phase.WARMUP, planner.warmup(plan.seed()));
        if (side.name().equals(spec.baselineName())) {
            context.loadSize().settle(recorder.launch());
        }
        // A side that takes turns learns the load's size only once the other has warmed up too.
        turns.awaitSlice(0, engine);
        phases.timedLoad(
                planner.withTraffic(context.loadSize().workload().traffic()).timed(plan.seed()),
                new TimedSlices(turns, engine));
        turns.awaitChecks(engine);
        requireIdleWhilePaused();
        if (spec.policy().primaryMetric() == Policy.PrimaryMetric.GOODPUT) {
            new LoadSearch(phases, planner, spec, plan.seed()).run();
        }
        if (plan.topUp() > 0) {
            phases.load(Phase.TOP_UP, planner.untimed(plan.seed(), plan.topUp()));
        }
        if (plan.greedyRepeats() > 0) {
            phases.inParts(
                    Phase.GREEDY_LOAD,
                    List.of(planner.repeated(plan.seed(), plan.greedyRepeats())),
                    spec.workload().request().greedy());
        }
        if (recorder.release != null) {
            recorder.release.afterLoad(phases, planner);
        }
        // They come after the timed load, so leaving them out favours neither side.
        if (context.rules().asks(Procedure.FEWER_BASELINE_CANARIES)
                && plan.baselineKnown()
                && recorder.release == null
                && side.name().equals(spec.baselineName())) {
            phases.skip(Phase.CANARY_AFTER);
        } else {
            laterCanaries(phases);
        }
        engine.freezePeaks();
        if (recorder.release != null) {
            recorder.release.collect();
        }
        new ExpectedEffects(context, side, engine, recorder).record();
        // Engines start workers as load arrives, so the tree is only whole now.
        List<ProcessIdentity> grown = engine.processes();
        recorder.processes = grown.size() > recorder.processes.size() ? grown : recorder.processes;
        if (plan.longChecks()) {
            DamageRequests.send(context, phases, recorder);
            Optional<Integer> reasonedTokens = context.terms().reasonedTokens();
            if (reasonedTokens.isPresent()) {
                phases.reasoned(plan.seed(), reasonedTokens.get());
            }
            phases.sampling(plan.seed());
            phases.suites(_ -> true);
        }
        new CoveragePass(context, phases, recorder, planner).runIfDue(side, plan, server);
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
            recorder.scoringMethod = known != null
                    ? known
                    : scorer.isPresent() && scorer.get().works() ? scorer.get().method() : ScoringMethod.TEXT;
            for (Side other : spec.sides().subList(1, spec.sides().size())) {
                List<AnswerPair> answers = request.unscored().given(recorder.launch(), other.name());
                while (!answers.isEmpty() && recorder.scoringMethod != ScoringMethod.TEXT) {
                    int total = recorder.scores.size() + answers.size();
                    for (AnswerPair answer : answers.subList(0, Math.min(SCORED_AT_ONCE, answers.size()))) {
                        doing.accept(new ScoringActivity(
                                other.name(),
                                recorder.scores.size(),
                                total,
                                (System.nanoTime() - startNs) / 1_000_000));
                        recorder.scores.add(
                                scorer.orElseThrow(() -> new IOException("it no longer offers a way to score"))
                                        .score(answer)
                                        .of(other.name()));
                    }
                    answers = request.unscored().given(recorder.launch(), other.name());
                }
            }
        } catch (IOException e) {
            throw new LaunchFailed(Failure.Kind.SCORING, "failed while scoring answers: " + e.getMessage(), null);
        } finally {
            recorder.scoringNs = System.nanoTime() - startNs;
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
