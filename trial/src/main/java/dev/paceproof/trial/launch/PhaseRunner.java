package dev.paceproof.trial.launch;

import dev.paceproof.checks.ask.LogprobLimit;
import dev.paceproof.checks.canary.Canaries;
import dev.paceproof.checks.sampling.ReasonedPrompts;
import dev.paceproof.checks.sampling.SamplingPrompts;
import dev.paceproof.checks.suite.TaskRunner;
import dev.paceproof.engine.sandbox.PythonSandbox;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Asked;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Terms;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.load.run.Slicer;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends one launch's phases, and records every request. Outside the suites, the first failed request beyond {@code max_failed} ends the launch. */
final class PhaseRunner {
    private final Server server;
    private final Capabilities engine;
    private final TrialSpec spec;
    private final Workload workload;
    private final Canaries canaries;
    private final LaunchRecorder recorder;
    private final Secrets secrets;
    private final Consumer<Activity> doing;

    /** Only a side that others are held to is asked for log-probabilities, since a candidate's are never trusted. */
    private final int topLogprobs;

    /** The most log-probabilities that the server lists at a position; null until a request needs to know. */
    private @Nullable Integer logprobLimit = Canaries.TOP_LOGPROBS;

    /** How many more requests under load may fail. A side that others are held to may fail none. */
    private int failuresLeft;

    PhaseRunner(
            Server server,
            Capabilities engine,
            TrialSpec spec,
            boolean trusted,
            LaunchRecorder recorder,
            Secrets secrets,
            Consumer<Activity> doing) {
        this.server = server;
        this.engine = engine;
        this.spec = spec;
        this.workload = spec.workload();
        this.canaries = new Canaries(spec.checks(), Thinking.of(engine));
        this.recorder = recorder;
        this.secrets = secrets;
        this.doing = doing;
        failuresLeft = trusted ? 0 : spec.policy().maxFailed();
        this.topLogprobs = trusted && engine.logprobs() ? Canaries.TOP_LOGPROBS : 0;
    }

    /** The limit is learnt when it is first needed, so that a launch which only starts or scores is sent nothing more. */
    void askForFewerLogprobsIfRefused() {
        logprobLimit = null;
    }

    /** How many log-probabilities this side's checks ask for. */
    int checkLogprobs() throws InterruptedException {
        return withinLimit(topLogprobs);
    }

    private int withinLimit(int logprobs) throws InterruptedException {
        if (logprobs == 0 || !engine.logprobs()) {
            return logprobs;
        }
        if (logprobLimit == null) {
            logprobLimit = LogprobLimit.of(server, engine, workload, Canaries.TOP_LOGPROBS);
        }
        return Math.min(logprobs, logprobLimit);
    }

    void canaries(Phase phase, int slots) throws LaunchFailed, InterruptedException {
        run(
                phase,
                canaries.plan(spec.checks().canaryRepeats(), slots, engine),
                canaries.options(at(0)),
                topLogprobs,
                answer -> recorder.checks.add(canaries.grade(phase, answer)));
    }

    /** Leaves the phase with no requests, which tells the judge that the launch got this far. */
    void skip(Phase phase) throws InterruptedException {
        append(phase, new ListPlan(List.of(), 1), workload.request(), 0);
    }

    /** Load that is neither timed nor graded. */
    void load(Phase phase, RequestPlan plan) throws LaunchFailed, InterruptedException {
        run(phase, plan, workload.request(), 0, _ -> {});
    }

    void timedLoad(RequestPlan plan, Slicer slicer) throws LaunchFailed, InterruptedException {
        run(Phase.LOAD, List.of(plan), slicer, workload.request(), 0, answer -> {
            if (answer.completed()) {
                canaries.gradeRider(answer).ifPresent(recorder.checks::add);
            }
        });
    }

    /** Load that is not timed, and so can afford the log-probabilities that a reference needs. */
    void checkLoad(RequestPlan plan) throws LaunchFailed, InterruptedException {
        run(Phase.LOAD, plan, workload.request(), topLogprobs, _ -> {});
    }

    void sampling(long seed) throws LaunchFailed, InterruptedException {
        int prompts = spec.checks().samplingPrompts();
        if (prompts > 0) {
            Thinking thinking = Thinking.of(engine);
            run(
                    Phase.SAMPLING_GREEDY,
                    SamplingPrompts.plan(seed, prompts, thinking),
                    thinking.brief(at(0)),
                    0,
                    _ -> {});
            run(
                    Phase.SAMPLING_COLD,
                    SamplingPrompts.plan(seed, prompts, thinking),
                    thinking.brief(at(0.1)),
                    0,
                    _ -> {});
            run(Phase.SAMPLING_HOT, SamplingPrompts.plan(seed, prompts, thinking), thinking.brief(at(1)), 0, _ -> {});
        }
    }

    void reasoned(long seed, int maxTokens) throws LaunchFailed, InterruptedException {
        run(Phase.REASONED, ReasonedPrompts.plan(seed, maxTokens, engine), at(0), 0, _ -> {});
    }

    /** Greedy requests whose answers others may be held to. */
    void withChoices(Phase phase, RequestPlan plan) throws LaunchFailed, InterruptedException {
        run(phase, plan, at(0), topLogprobs, _ -> {});
    }

    /** One phase of several plans, each of which runs to its end before the next begins. */
    void inParts(Phase phase, List<RequestPlan> plans, RequestOptions request)
            throws LaunchFailed, InterruptedException {
        run(phase, plans, Slicer.NONE, request, 0, _ -> {});
    }

    /**
     * Adds a plan's requests to a phase, and returns them in order. Their indexes are a range that the phase has not used. A
     * failed request ends the plan, and what it means is for the caller to say.
     */
    List<RequestRecord> append(Phase phase, RequestPlan plan, RequestOptions request, int logprobs)
            throws InterruptedException {
        return append(
                phase,
                plan,
                request,
                new RunOptions(Duration.ofMillis(workload.timeoutMs()), true, true, withinLimit(logprobs), false, 0));
    }

    List<RequestRecord> append(Phase phase, RequestPlan plan, RequestOptions request, RunOptions options)
            throws InterruptedException {

        List<RequestRecord> answers = new ArrayList<>();
        PhaseRecord part;
        try (plan;
                RequestLog log = new RequestLog(
                        new FileOutputStream(recorder.file(phase.fileName()).toFile(), /* append= */ true))) {
            part = LoadRunner.run(
                    server,
                    engine,
                    request,
                    plan,
                    options,
                    Slicer.NONE,
                    announce(phase, plan).meter(),
                    answer -> keep(answer, log, answers));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        answers.sort(Comparator.comparingLong(RequestRecord::index));
        recorder.phases.merge(phase, part.with(asked(request, answers)), PhaseRecord::then);
        List<RequestRecord> all = recorder.requests.computeIfAbsent(phase, _ -> new ArrayList<>());
        all.addAll(answers);
        all.sort(Comparator.comparingLong(RequestRecord::index));
        recorder.requestsNs += part.durationUs() * 1000;
        recorder.save();
        return answers;
    }

    private List<Asked> asked(RequestOptions request, List<RequestRecord> inOrder) {
        return inOrder.isEmpty() || request.equals(workload.request())
                ? List.of()
                : List.of(Asked.of(inOrder.getFirst().index(), inOrder.getLast().index(), request, workload.request()));
    }

    /** Records a request that was sent before there were phases. Its time is already in the start-up's. */
    void keep(Phase phase, RequestRecord answer) throws InterruptedException {
        List<RequestRecord> answers = new ArrayList<>();
        try (RequestLog log = new RequestLog(recorder.file(phase.fileName()))) {
            keep(answer, log, answers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        close(phase, new PhaseRecord(0, ClientHealth.NOT_WATCHED, new TreeMap<>()), answers);
        recorder.save();
    }

    void suites(Predicate<Suite> which) throws InterruptedException {
        List<Suite> suites = spec.checks().suites().stream().filter(which).toList();
        if (suites.isEmpty()) {
            return;
        }
        long startNs = System.nanoTime();
        boolean code = suites.stream()
                .flatMap(suite -> suite.tasks().stream())
                .anyMatch(task -> task.expect().assertions() != null);
        TaskRunner runner = new TaskRunner(
                server,
                engine,
                workload,
                spec.checks(),
                withinLimit(topLogprobs),
                code ? PythonSandbox.find().orElse(null) : null);
        List<RequestRecord> answers = new ArrayList<>();
        try (RequestLog log = new RequestLog(recorder.file(Phase.SUITES.fileName()))) {
            for (Suite suite : suites) {
                int number = 0;
                for (Task task : suite.tasks()) {
                    doing.accept(Activity.of(suite.name() + " suite, task " + ++number + " of "
                            + suite.tasks().size()));
                    TaskRunner.Result result = runner.run(suite, task);
                    CheckOutcome check = result.outcome();
                    recorder.checks.add(new CheckOutcome(
                            check.suite(),
                            check.id(),
                            check.phase(),
                            check.index(),
                            check.status(),
                            secrets.scrub(check.detail())));
                    Optional.ofNullable(result.request()).ifPresent(answer -> keep(answer, log, answers));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        close(
                Phase.SUITES,
                new PhaseRecord((System.nanoTime() - startNs) / 1000, ClientHealth.NOT_WATCHED, new TreeMap<>()),
                answers);
        recorder.save();
    }

    /** Ids cost time, so whatever is timed, or must look as if it were, asks for them only if every side gives them alike. */
    private boolean asksForIds(Phase phase) {
        Terms terms = engine.terms();
        return terms == null
                || terms.tokenIds()
                || !Set.of(
                                Phase.WARMUP,
                                Phase.LOAD,
                                Phase.TOP_UP,
                                Phase.GREEDY_LOAD,
                                Phase.CHAT_WARMUP,
                                Phase.CHAT,
                                Phase.THROUGHPUT_WARMUP,
                                Phase.THROUGHPUT)
                        .contains(phase);
    }

    /** Neutral penalties and filters would hide a server whose own defaults ruin its answers, so some checks go without them. */
    private Capabilities askedIn(Phase phase) {
        Terms terms = engine.terms();
        return terms != null
                        && Set.of(Phase.CANARY_AFTER, Phase.SAMPLING_GREEDY, Phase.SAMPLING_COLD, Phase.SAMPLING_HOT)
                                .contains(phase)
                ? engine.on(terms.withServerDefaults())
                : engine;
    }

    private RequestOptions at(double temperature) {
        return workload.request().forCheck(workload.request().stream(), temperature, Map.of());
    }

    private void run(Phase phase, RequestPlan plan, RequestOptions request, int logprobs, Consumer<RequestRecord> grade)
            throws LaunchFailed, InterruptedException {
        run(phase, List.of(plan), Slicer.NONE, request, logprobs, grade);
    }

    private void run(
            Phase phase,
            List<RequestPlan> plans,
            Slicer slicer,
            RequestOptions request,
            int logprobs,
            Consumer<RequestRecord> grade)
            throws LaunchFailed, InterruptedException {
        String name = Json.word(phase).replace('_', ' ');

        List<RequestRecord> failed = new ArrayList<>();
        boolean tolerant = Set.of(Phase.WARMUP, Phase.LOAD, Phase.TOP_UP, Phase.GREEDY_LOAD)
                .contains(phase);
        RunOptions options = new RunOptions(
                Duration.ofMillis(workload.timeoutMs()),
                true,
                asksForIds(phase),
                withinLimit(logprobs),
                phase == Phase.LOAD,
                tolerant ? failuresLeft : 0);
        List<PhaseRecord> parts = new ArrayList<>();
        try (RequestLog log = new RequestLog(recorder.file(phase.fileName()))) {
            for (RequestPlan plan : plans) {
                try (plan) {
                    if (failed.isEmpty()) {
                        PhaseActivity activity = announce(phase, plan);
                        parts.add(LoadRunner.run(
                                server,
                                askedIn(phase),
                                request,
                                plan,
                                options,
                                slicer.announcing(() -> doing.accept(activity)),
                                activity.meter(),
                                answer -> write(answer, log, failed)));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<RequestRecord> answers = recorder.readBack(phase);
        answers.forEach(grade);
        close(phase, parts.stream().reduce(PhaseRecord::then).orElseThrow().with(asked(request, answers)), answers);
        for (RequestRecord answer : answers) {
            if (!answer.completed() && (!tolerant || failuresLeft-- == 0)) {
                throw new LaunchFailed(
                        Failure.Kind.REQUEST,
                        "failed a request in the " + name + " phase: " + answer.error(),
                        answer.prompt().text());
            }
        }
        recorder.save();
    }

    private PhaseActivity announce(Phase phase, RequestPlan plan) {
        PhaseActivity activity = PhaseActivity.of(phase, plan, workload);
        doing.accept(activity);
        return activity;
    }

    /** A load can be any size, so only a failed request stays in memory. */
    private void write(RequestRecord answer, RequestLog log, List<RequestRecord> failed) {
        keep(answer, log, answer.completed() ? new ArrayList<>() : failed);
    }

    private void keep(RequestRecord answer, RequestLog log, List<RequestRecord> answers) {
        RequestRecord kept = answer.withErrorScrubbed(secrets::scrub);
        log.accept(kept);
        answers.add(kept);
    }

    private void close(Phase phase, PhaseRecord record, List<RequestRecord> answers) {
        recorder.phases.put(phase, record);
        recorder.requests.put(phase, answers);
        recorder.requestsNs += record.durationUs() * 1000;
    }
}
