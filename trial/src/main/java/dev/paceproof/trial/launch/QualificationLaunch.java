package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.ModelCache;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.engine.pages.PageCache;
import dev.paceproof.evidence.identity.WeightPages;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.ready.Readiness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a qualification adds to a launch: a prepared state, a timed first answer, chat, the grid, and the user's commands. */
final class QualificationLaunch {
    private static final Prompt FIRST_PROMPT = Prompt.of("Say hello in one short sentence.");
    private static final int FIRST_ANSWER_TOKENS = 16;
    private static final int WARMUP_TOKENS = 8;

    private final LaunchContext context;
    private final Qualification plan;
    private final Side side;
    private final BlockPlan block;
    private final SortedMap<String, String> files;
    private final @Nullable WeightPages weights;
    private @Nullable Engine engine;
    private Readiness.@Nullable Ready ready;
    private @Nullable CommandOutcome collected;
    private @Nullable CommandOutcome smoked;

    /** Hashes the side again, and only then prepares its pages, since hashing may read them. */
    QualificationLaunch(LaunchContext context, Qualification plan, Side side, BlockPlan block) {
        this.context = context;
        this.plan = plan;
        this.side = side;
        this.block = block;
        files = new Fingerprints(context.home()).of(side).files();
        try {
            weights = side.launched() && side.hasWeights()
                    ? PageCache.prepare(
                            new ModelCache(new Hub(System.getenv())).weightsOf(side),
                            block.start().weights())
                    : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Launcher.Options options() {
        return new Launcher.Options(block.start().cache() == StartState.Cache.EMPTY, true);
    }

    /** A natural question, streamed so that its first visible text can be timed. */
    Readiness.Question firstQuestion() {
        return new Readiness.Question(
                natural(),
                FIRST_PROMPT,
                FIRST_ANSWER_TOKENS + context.spec().checks().reasoningTokens() + roomTokens());
    }

    /** What a user waits for is timed, so thinking stays on. */
    private int roomTokens() {
        return context.spec().checks().reasoningTokens() > 0
                ? 0
                : context.terms().thinking().roomTokens();
    }

    private RequestOptions natural() {
        return context.spec().workload().request().forCheck(context.spec().workload().request().stream(), 0, Map.of());
    }

    void started(Engine launched) {
        engine = launched;
    }

    void answered(Readiness.Ready first, PhaseRunner phases) throws LaunchFailed, InterruptedException {
        ready = first;
        phases.keep(Phase.FIRST_ANSWER, first.answer());
        if (block.purpose() == Purpose.PAIR || block.purpose() == Purpose.SMOKE) {
            phases.withChoices(
                    Phase.WARM_ANSWER,
                    new ListPlan(
                            List.of(new PlannedRequest(
                                    0,
                                    first.answer().tier(),
                                    FIRST_PROMPT,
                                    firstQuestion().maxTokens(),
                                    null,
                                    null)),
                            1));
        }
    }

    void afterLoad(PhaseRunner phases, Planner planner) throws LaunchFailed, InterruptedException {
        if (block.chatAndGrid()) {
            chat(phases);
            grid(
                    phases,
                    planner,
                    Phase.THROUGHPUT_WARMUP,
                    1,
                    Math.min(WARMUP_TOKENS, plan.throughput().outputTokens()));
            grid(
                    phases,
                    planner,
                    Phase.THROUGHPUT,
                    plan.throughput().requestsPerSlot(),
                    plan.throughput().outputTokens());
        }
    }

    void collect() throws InterruptedException {
        collected = new UserCommands(context, side, requireNonNull(engine)).run(plan.collect(), true);
    }

    void smoke(PhaseRunner phases) throws LaunchFailed, InterruptedException {
        phases.canaries(Phase.CANARY_BEFORE, 1);
        chat(phases);
        phases.suites(suite -> suite.kind() == Suite.Kind.PROTOCOL);
        phases.canaries(Phase.CANARY_AFTER, 1);
        smoked = new UserCommands(context, side, requireNonNull(engine)).run(plan.smoke(), false);
    }

    private void chat(PhaseRunner phases) throws LaunchFailed, InterruptedException {
        if (plan.chat().repeats() > 0) {
            phases.inParts(Phase.CHAT_WARMUP, List.of(chatRounds(plan.chat().warmups())), natural());
            phases.inParts(Phase.CHAT, List.of(chatRounds(plan.chat().repeats())), natural());
        }
    }

    private RequestPlan chatRounds(int rounds) {
        List<String> prompts = plan.chat().prompts();
        return new ListPlan(
                IntStream.range(0, rounds * prompts.size())
                        .mapToObj(i -> new PlannedRequest(
                                i,
                                Integer.toString(i % prompts.size()),
                                Prompt.of(prompts.get(i % prompts.size())),
                                plan.chat().maxTokens() + roomTokens(),
                                null,
                                null))
                        .toList(),
                1);
    }

    private void grid(PhaseRunner phases, Planner planner, Phase phase, int requestsPerSlot, int outputTokens)
            throws LaunchFailed, InterruptedException {
        List<RequestPlan> cells = new ArrayList<>();
        long index = 0;
        for (Qualification.Cell cell : plan.throughput().cells()) {
            List<PlannedRequest> requests = new ArrayList<>();
            long seed = Seeds.derive(block.seed(), Json.word(phase), cell.inputTokens(), cell.concurrency());
            try (RequestPlan stories =
                    planner.stories(cell.inputTokens(), outputTokens, requestsPerSlot * cell.concurrency(), seed)) {
                for (PlannedRequest story = stories.next(); story != null; story = stories.next()) {
                    requests.add(
                            new PlannedRequest(index++, cell.tier(), story.prompt(), story.maxTokens(), null, null));
                }
            } catch (InputException e) {
                throw new LaunchFailed(
                        Failure.Kind.REQUEST, "cannot take the throughput grid: " + e.getMessage(), null);
            }
            cells.add(new ListPlan(requests, cell.concurrency()));
        }
        if (!cells.isEmpty()) {
            phases.inParts(phase, cells, context.spec().workload().request());
        }
    }

    Observation observation() {
        Engine.Started started = engine == null ? null : engine.started().orElse(null);
        Double healthMs = null;
        Double visibleMs = null;
        Double completedMs = null;
        if (started != null && ready != null) {
            healthMs = (ready.healthyNs() - started.atNs()) / 1e6;
            completedMs = (ready.answeredNs() - started.atNs()) / 1e6;
            Double intoAnswerMs = ready.answer().text().isBlank() ? null : Latencies.firstAnswerMs(ready.answer());
            visibleMs = intoAnswerMs == null ? null : completedMs - Latencies.e2eMs(ready.answer()) + intoAnswerMs;
        }
        return new Observation(
                block.start(),
                files,
                weights,
                started == null ? null : started.cache(),
                healthMs,
                visibleMs,
                completedMs,
                engine == null ? null : engine.unloadMs(),
                engine == null ? null : engine.resources(),
                collected,
                smoked);
    }
}
