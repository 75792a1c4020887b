package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.checks.coverage.CoveragePlan;
import dev.paceproof.checks.coverage.CoverageSizer;
import dev.paceproof.checks.coverage.CoverageSizer.Probed;
import dev.paceproof.checks.coverage.CoverageStep;
import dev.paceproof.checks.coverage.CoverageSteps;
import dev.paceproof.checks.fidelity.Scorer;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.SearchPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.load.workload.Planner;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one launch through the coverage pass. The baseline's first launch sizes the pass, and the plan is sealed with the
 * evidence, so every side gets the same requests, also after a resume. A failed request is left for the gate to judge.
 */
final class CoveragePass {
    private static final String PLAN = "coverage-plan.json";

    /** Two sides then take 30 s. */
    private static final long LEAST_BUDGET_MS_A_SIDE = 15_000;

    private static final int TRIAL_TIMES_THE_PASS = 5;

    /** Where a trial is too short to earn more than the least budget, longer prompts would outweigh its other evidence. */
    private static final int LONGEST_PROMPT_OF_A_SHORT_TRIAL = 1 << 15;

    private static final int LONGEST_PROMPT = 1 << 19;

    /** A server that hangs would otherwise cost a whole timeout for every step. */
    private static final int MOST_LOST_IN_A_ROW = 2;

    private final LaunchContext context;
    private final TrialSpec spec;
    private final PhaseRunner phases;
    private final LaunchRecorder recorder;
    private final Capabilities engine;
    private final Planner planner;
    private long nextIndex;

    CoveragePass(LaunchContext context, PhaseRunner phases, LaunchRecorder recorder, Planner planner) {
        this.context = context;
        this.spec = context.spec();
        this.phases = phases;
        this.recorder = recorder;
        this.engine = requireNonNull(recorder.capabilities);
        this.planner = planner;
    }

    void runIfDue(Side side, BlockPlan block, Server server) throws InterruptedException {
        boolean baseline = side.name().equals(spec.baselineName());
        // A qualification's other references are only timed.
        boolean judged = baseline
                || !(spec.plan() instanceof Qualification)
                || side.name().equals(Side.CANDIDATE);
        if (!context.rules().asks(Procedure.COVERAGE_PASS) || !spec.checks().covers() || !judged) {
            return;
        }
        RunFolder folder = context.files().folder();
        if (baseline && !folder.seals().names().contains(PLAN)) {
            folder.write(PLAN, size(server, block.seed()));
            folder.seals().add(PLAN);
        }
        if (block.longChecks() && folder.seals().names().contains(PLAN)) {
            run(folder.read(PLAN, CoveragePlan.class), block.seed());
        }
    }

    private void run(CoveragePlan plan, long seed) throws InterruptedException {
        nextIndex = 0;
        // Even an empty pass must show that it has had its turn.
        phases.skip(Phase.COVERAGE);
        CoverageSteps steps = steps(plan.nonce(), plan.reasoningTokens(), seed);
        int lostInARow = 0;
        for (CoveragePlan.Item item : plan.items()) {
            for (CoverageStep step : lostInARow < MOST_LOST_IN_A_ROW ? steps.of(item) : List.<CoverageStep>of()) {
                Optional<RequestRecord> failed = firstFailed(send(step.part().phase(), step));
                failed.ifPresent(request -> noteLimit(step.part().phase(), request));
                lostInARow = failed.filter(request -> !refused(request) && request.outputTokens() == 0)
                                .isPresent()
                        ? lostInARow + 1
                        : 0;
            }
        }
        recorder.save();
    }

    private void noteLimit(Phase phase, RequestRecord failed) {
        String error = requireNonNull(failed.error());
        Dialects.of(engine)
                .lengthLimit(error)
                .ifPresent(tokens -> recorder.checks.add(new CheckOutcome(
                        CheckOutcome.LENGTH_LIMIT,
                        tokens.toString(),
                        phase,
                        failed.index(),
                        CheckOutcome.Status.NOT_RUN,
                        error)));
    }

    private List<RequestRecord> send(Phase phase, CoverageStep step) throws InterruptedException {
        RequestPlan plan = step.plan(nextIndex);
        nextIndex += step.questions().size();
        // llama.cpp refuses log-probabilities, and so ids, in a stream that has tools.
        boolean details = step.part() != CoveragePart.TOOL_CALLS;
        return phases.append(
                phase,
                plan,
                step.options(),
                new RunOptions(
                        Duration.ofMillis(spec.workload().timeoutMs()),
                        true,
                        details,
                        details ? phases.checkLogprobs() : 0,
                        phase == Phase.COVERAGE_CACHE));
    }

    private CoverageSteps steps(String nonce, int reasoningTokens, long seed) {
        RequestOptions workload = spec.workload().request();
        return new CoverageSteps(
                planner,
                Thinking.of(engine).brief(workload.forCheck(workload.stream(), 0, Map.of())),
                field ->
                        engine.terms() != null && requireNonNull(engine.terms()).sends(field),
                nonce,
                reasoningTokens,
                seed);
    }

    private CoveragePlan size(Server server, long seed) throws InterruptedException {
        Thinking thinking = Thinking.of(engine);
        int room = thinking.switches()
                ? 0
                : Math.max(thinking.roomTokens(), spec.checks().reasoningTokens());
        Long budgetMs = spec.checks().coverage() == Checks.Coverage.FULL
                ? null
                : budgetMs(spec, context.rules(), recorder.startupNs / 1_000_000, recorder.requestsNs / 1_000_000);
        int loadTokens = recorder.requests.getOrDefault(Phase.LOAD, List.of()).stream()
                .mapToInt(request -> requireNonNullElse(request.inputTokens(), 0))
                .max()
                .orElse(0);
        int longest = budgetMs == null || budgetMs > LEAST_BUDGET_MS_A_SIDE
                ? LONGEST_PROMPT
                : Math.clamp(2L * loadTokens, LONGEST_PROMPT_OF_A_SHORT_TRIAL, LONGEST_PROMPT);
        // The nonce is not from the seed: a second run with the same seed must find nothing in a cache.
        CoverageSteps steps = steps(UUID.randomUUID().toString().substring(0, 8), room, Seeds.derive(seed, "sizing"));
        return CoverageSizer.plan(
                steps,
                this::probe,
                new CoverageSizer.Terms(budgetMs, longest, contextTokens(server), scoring(server), engine.logprobs()));
    }

    /** For one side: a fifth of its share of the shortest trial, going by the baseline's launch so far. */
    static long budgetMs(TrialSpec spec, RuleSet rules, long startupMs, long requestsMs) {
        int pairs = spec.policy().untimed() ? 1 : spec.policy().minPairs();
        int sides = spec.sides().size();
        double launchesASide = switch (spec.plan()) {
            case JobPlan.Compare _, Qualification _, SearchPlan _ -> pairs;
            case Ablation plan ->
                launchesASide(
                        rules.asks(Procedure.FINALISTS_IN_TURN) ? Math.min(1, plan.finalists()) : plan.finalists(),
                        pairs,
                        sides);
            case JobPlan.CampaignRound plan -> launchesASide(plan.ablation().finalists(), pairs, sides);
        };
        long budgetMs = Math.max(
                LEAST_BUDGET_MS_A_SIDE, (long) (launchesASide * (startupMs + requestsMs) / TRIAL_TIMES_THE_PASS));
        Long maxTimeMs = spec.policy().maxTimeMs();
        return maxTimeMs == null ? budgetMs : Math.min(budgetMs, maxTimeMs / 4 / sides);
    }

    private static double launchesASide(int firstPaired, int pairs, int sides) {
        return 1 + (firstPaired == 0 ? 0 : (firstPaired + 1.0) * pairs / sides);
    }

    private @Nullable Integer contextTokens(Server server) throws InterruptedException {
        Optional<Integer> loaded = Dialects.of(engine)
                .loadedContextTokens(new ModelRoutes(
                        server,
                        engine.model(),
                        Duration.ofMillis(spec.workload().timeoutMs())));
        return Stream.of(
                        loaded.orElse(null),
                        engine.contextTokens(),
                        spec.checks().contextTokens(),
                        planner.fit().contextTokens())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private ScoringMethod scoring(Server server) throws InterruptedException {
        Optional<Scorer> scorer = Scorer.of(server, engine, spec.workload());
        return spec.policy().fidelity() != Policy.Fidelity.EXACT
                        && scorer.isPresent()
                        && scorer.get().works()
                ? scorer.get().method()
                : ScoringMethod.TEXT;
    }

    private Probed probe(CoverageStep step) throws InterruptedException {
        List<RequestRecord> answers = send(Phase.COVERAGE_SIZING, step);
        Optional<RequestRecord> failed = firstFailed(answers);
        if (failed.isPresent()) {
            Optional<Integer> limit =
                    Dialects.of(engine).lengthLimit(requireNonNull(failed.get().error()));
            return limit.isPresent() || refused(failed.get())
                    ? new Probed.Refused(limit.orElse(null))
                    : new Probed.Lost();
        }
        long us = answers.stream().mapToLong(RequestRecord::endedUs).max().orElseThrow()
                - answers.stream().mapToLong(RequestRecord::sentUs).min().orElseThrow();
        return new Probed.Answered(us / 1000.0, answers.getFirst().inputTokens());
    }

    private static Optional<RequestRecord> firstFailed(List<RequestRecord> answers) {
        return answers.stream().filter(answer -> !answer.completed()).findFirst();
    }

    private static boolean refused(RequestRecord failed) {
        return String.valueOf(failed.error()).startsWith("HTTP ");
    }
}
