package dev.paceproof.trial.loop;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.Slicing;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AddedSide;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.repeats.RepeatWarnings;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.Interleaving;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.launch.LaunchCounts;
import dev.paceproof.trial.launch.LaunchRequest;
import dev.paceproof.trial.launch.PairTurns;
import dev.paceproof.trial.launch.Turns;
import dev.paceproof.trial.machine.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs blocks until the job's planner or the time budget says stop. It decides nothing itself. */
public final class TrialLoop {
    private final Machine machine;
    private final LaunchContext whole;
    private final Casting casting;
    private final TrialFiles files;
    private final Function<TrialEvidence, BlockPlanner> planners;
    private final Progress progress;
    private final TimeBudget budget;
    private TrialEvidence evidence;

    /** That of the block in hand. */
    private LaunchContext context;

    public TrialLoop(
            Machine machine, LaunchContext context, Function<TrialEvidence, BlockPlanner> planners, Progress progress) {
        this(machine, context, planners, progress, Casting.NONE);
    }

    public TrialLoop(
            Machine machine,
            LaunchContext context,
            Function<TrialEvidence, BlockPlanner> planners,
            Progress progress,
            Casting casting) {
        this.casting = casting;
        whole = context;
        this.machine = machine;
        this.context = context;
        this.files = context.files();
        this.planners = planners;
        this.progress = progress;
        evidence = files.read();
        budget = new TimeBudget(context.spec().policy().maxTimeMs(), evidence.elapsedMs(), machine.clock());
    }

    /** An interrupt, a bad row in a dataset, or any failure of Paceproof's own leaves the run unfinished and ready to resume. */
    public TrialEvidence run() throws InterruptedException {
        if (evidence.ending() == null) {
            BlockPlanner.End end;
            try {
                end = runBlocks();
            } catch (RuntimeException e) {
                if (LocalLauncher.shuttingDown()) {
                    throw new InterruptedException();
                }
                throw e;
            }
            Ending ending = new Ending(end.reason(), end.message(), budget.elapsedMs());
            if (files.sealLeftovers()) {
                evidence = files.read();
            }
            files.writeEnding(ending);
            evidence = evidence.endedBy(ending);
        }
        files.folder().finish(planners.apply(evidence).result());
        return evidence;
    }

    private BlockPlanner.End runBlocks() throws InterruptedException {
        context.loadSize().recall(evidence, progress::note);
        Interleaving.of(context.spec(), context.rules())
                .filter(_ -> Boolean.TRUE.equals(context.spec().policy().interleave()))
                .map(Interleaving::describe)
                .ifPresent(progress::note);
        progress.reached(evidence);
        BlockPlanner.Next next = planners.apply(evidence).next(budget.leftMs());
        while (!(next instanceof BlockPlanner.End)) {
            if (next instanceof BlockPlanner.Add(String label, Map<String, String> levels)) {
                AddedSide added = casting.add(label, levels);
                files.writeSide(added);
                evidence = evidence.with(added);
                next = planners.apply(evidence).next(budget.leftMs());
                continue;
            }
            BlockPlanner.Run run = (BlockPlanner.Run) next;
            BlockPlan plan = run.plan();
            context = contextOf(run);
            long startMs = budget.elapsedMs();
            Retries retries = new Retries(
                    context,
                    run.cast().isEmpty() ? evidence : evidence.narrowedTo(context.spec(), evidence.attempts()),
                    plan,
                    progress,
                    run.cast().isEmpty() || plan.purpose() != Purpose.SCREEN);
            if (!launchInTime(run, retries)) {
                return new BlockPlanner.End(
                        Ending.Reason.TIME_BUDGET, "The time budget ended during block " + plan.block() + ".");
            }
            if (context.terms().outdated()) {
                setAside(plan);
                next = planners.apply(evidence).next(budget.leftMs());
                continue;
            }
            if (retries.repeatsBlock()) {
                files.sealLeftovers();
                evidence = evidence.with(files.readAttempt(
                        plan.block(), plan.attempt(), evidence.spec().sides()));
                next = planners.apply(evidence).next(budget.leftMs());
                continue;
            }
            files.closeBlock(
                    plan.block(),
                    plan.attempt(),
                    retries.marked(new BlockRecord(
                            plan.paired(), plan.order(), budget.elapsedMs() - startMs, budget.elapsedMs())));
            // Read back, so that the verdict given now rests on the very bytes that `verify` will read.
            evidence = evidence.with(files.readAttempt(
                    plan.block(), plan.attempt(), evidence.spec().sides()));
            progress.reached(evidence);
            BlockPlanner planner = planners.apply(evidence);
            Attempt closed = evidence.attempts().getLast();
            DisturbedBlock.of(closed).map(RepeatWarnings::of).ifPresent(progress::note);
            if (!closed.setAside()) {
                planner.news(budget.leftMs()).ifPresent(progress::note);
            }
            next = planner.next(budget.leftMs());
        }
        return (BlockPlanner.End) next;
    }

    /** To a launch, a block of a search is a block of a comparison between its cast. */
    private LaunchContext contextOf(BlockPlanner.Run run) throws InterruptedException {
        if (run.cast().isEmpty()) {
            return whole;
        }
        List<Side> sides = new ArrayList<>();
        for (String label : run.cast()) {
            sides.add(casting.ready(evidence, label));
        }
        TrialSpec two = whole.spec().withSides(sides).with(JobPlan.COMPARE);
        return LaunchContext.of(
                run.plan().paired() ? two : two.with(two.checks().withoutCoverage()),
                whole.rules(),
                files,
                whole.home(),
                whole.clock(),
                null);
    }

    /** Leaves the attempt unclosed, as a stopped run would. A failure in it still counts, and its answers do not. */
    private void setAside(BlockPlan plan) {
        for (Launch launch : files.readAttempt(
                        plan.block(), plan.attempt(), evidence.spec().sides())
                .launches()) {
            if (launch.record().failure() == null) {
                files.writeLaunch(plan.block(), plan.attempt(), context.terms().setAside(launch.record()));
            }
        }
        files.sealLeftovers();
        evidence = files.read();
        progress.note("Block " + plan.block() + " begins again, so that every side is asked in the same way.");
    }

    private boolean launchInTime(BlockPlanner.Run run, Retries retries) throws InterruptedException {
        TimeBudget.Alarm alarm = budget.arm();
        try (alarm) {
            launchSides(run, retries);
            return true;
        } catch (InterruptedException | RuntimeException e) {
            // An interrupt that lands in file I/O comes out as that I/O's failure.
            if (alarm.rang()) {
                return false;
            }
            throw e;
        }
    }

    private void launchSides(BlockPlanner.Run run, Retries retries) throws InterruptedException {
        context.prompts().beginBlock();
        context.terms().beginBlock(evidence);
        List<Launch> done = new ArrayList<>();
        BlockProgress watched = new BlockProgress(run, evidence, LaunchCounts.of(whole.spec(), whole.rules()), budget);
        String baseline = context.spec().baselineName();
        ScoringMethod method = evidence.launches(baseline).stream()
                .flatMap(launch -> Stream.ofNullable(launch.record().scoringMethod()))
                .findFirst()
                .orElse(null);
        PairTurns.SideTask task = (name, turns) -> {
            LaunchRequest request = new LaunchRequest(
                    context.spec().side(name),
                    requireNonNull(evidence.identity().sides().get(name)),
                    run.plan(),
                    method,
                    (own, side) -> unscored(run.plan(), done, own, side),
                    turns,
                    activity -> progress.doing(watched.of(name, activity)));
            Launch launch =
                    retries.launch(name, () -> machine.launch(context, request)).orElse(null);
            if (launch == null) {
                return false;
            }
            done.add(launch);
            Failure failure = launch.record().failure();
            if (failure != null) {
                progress.note((name.equals(Side.BASELINE) || name.equals(Side.CANDIDATE)
                                ? "The " + name
                                : Format.quoted(name))
                        + " " + failure.message() + ".");
                // After another side's failure the baseline still runs, to show whose fault it is.
                if (name.equals(baseline)) {
                    return false;
                }
            } else {
                context.terms().use();
            }
            return !context.terms().outdated();
        };
        if (Interleaving.of(context.spec(), context.rules()).isPresent()
                && run.plan().paired()) {
            PairTurns.run(
                    run.plan().order(), () -> Slicing.of(context.loadSize().workload()), task);
            return;
        }
        for (String name : run.plan().order()) {
            if (!task.launch(name, Turns.ALONE)) {
                return;
            }
        }
    }

    /** Earlier blocks' answers, and this block's too from a side that went before the baseline. */
    private List<AnswerPair> unscored(BlockPlan plan, List<Launch> done, Launch baseline, String side) {
        if (done.stream().anyMatch(launch -> launch.side().equals(side) && !LaunchPair.sound(launch))) {
            return List.of();
        }
        Attempt soFar = new Attempt(
                plan.block(),
                plan.attempt(),
                new BlockRecord(plan.paired(), plan.order(), 0, 0),
                Stream.concat(done.stream(), Stream.of(baseline)).toList());
        return planners.apply(evidence.with(soFar)).unscored(side);
    }
}
