package dev.paceproof.trial.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.core.identity.Secrets;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.pairs.LaunchPair;
import dev.paceproof.core.pairs.ScoredSample;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.trial.BlockRecord;
import dev.paceproof.core.trial.Ending;
import dev.paceproof.core.trial.Failure;
import dev.paceproof.core.trial.Launch;
import dev.paceproof.core.trial.ScoringMethod;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.core.trial.TrialFiles;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.engine.launch.LocalLauncher;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.BlockPrompts;
import dev.paceproof.trial.launch.SideRunner;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs blocks until the judge or the time budget says stop. It decides nothing itself. */
final class TrialLoop {
    private final TrialSpec spec;
    private final TrialFiles files;
    private final Launcher launcher;
    private final InstantSource clock;
    private final Progress progress;
    private final TimeBudget budget;
    private final Secrets secrets;
    private final BlockPrompts prompts;
    private TrialEvidence evidence;

    /** The spec has its secrets, unlike the one in the evidence. */
    TrialLoop(TrialSpec spec, TrialFiles files, Launcher launcher, InstantSource clock, Progress progress) {
        this.spec = spec;
        this.files = files;
        this.launcher = launcher;
        this.clock = clock;
        this.progress = progress;
        evidence = files.read();
        long spentMs = evidence.closedBlocks().stream()
                .mapToLong(BlockRecord::elapsedMs)
                .max()
                .orElse(0);
        budget = new TimeBudget(spec.policy().maxTimeMs(), spentMs, System::nanoTime);
        secrets = Secrets.of(spec.sides(), spec.workload());
        prompts = new BlockPrompts(spec, null);
    }

    /** An interrupt, or a bad row in a dataset, leaves the run unfinished and ready to resume. */
    Judgement run() throws InterruptedException {
        if (evidence.ending() == null) {
            Ending ending;
            try {
                ending = runBlocks();
            } catch (InputException e) {
                throw e;
            } catch (RuntimeException e) {
                if (LocalLauncher.shuttingDown()) {
                    throw new InterruptedException();
                }
                ending = new Ending(Ending.Reason.OWN_FAILURE, secrets.scrub(e.toString()), budget.elapsedMs());
            }
            if (files.sealLeftovers()) {
                evidence = files.read();
            }
            files.writeEnding(ending);
            evidence = evidence.endedBy(ending);
        }
        Judgement judgement = Judgement.of(evidence);
        files.folder().finish(judgement.result());
        return judgement;
    }

    private Ending runBlocks() throws InterruptedException {
        Judgement judgement = Judgement.of(evidence);
        while (judgement.step() != Judgement.Step.STOP) {
            Pace pace = new Pace(evidence, judgement, budget.leftMs());
            Optional<String> noTime = pace.whyNotAnotherBlock();
            if (noTime.isPresent()) {
                return new Ending(Ending.Reason.TIME_BUDGET, noTime.get(), budget.elapsedMs());
            }
            BlockPlan plan = BlockPlan.next(evidence, judgement);
            long startMs = budget.elapsedMs();
            if (!launchInTime(plan, judgement, pace)) {
                return new Ending(
                        Ending.Reason.TIME_BUDGET,
                        "The time budget ended during block " + plan.block() + ".",
                        budget.elapsedMs());
            }
            files.closeBlock(
                    plan.block(),
                    plan.attempt(),
                    new BlockRecord(plan.paired(), plan.order(), budget.elapsedMs() - startMs, budget.elapsedMs()));
            // Read back, so that the verdict given now rests on the very bytes that `verify` will read.
            evidence = evidence.with(files.readAttempt(plan.block(), plan.attempt(), spec.sides()));
            int pairsBefore = judgement.times().size();
            judgement = Judgement.of(evidence);
            if (judgement.times().size() > pairsBefore) {
                progress.note(new Pace(evidence, judgement, budget.leftMs()).pairLine());
            }
        }
        return new Ending(Ending.Reason.JUDGED, "", budget.elapsedMs());
    }

    private boolean launchInTime(BlockPlan plan, Judgement judgement, Pace pace) throws InterruptedException {
        TimeBudget.Alarm alarm = budget.arm();
        try (alarm) {
            launchSides(plan, judgement, pace);
            return true;
        } catch (InterruptedException | RuntimeException e) {
            // An interrupt that lands in file I/O comes out as that I/O's failure.
            if (alarm.rang()) {
                return false;
            }
            throw e;
        }
    }

    private void launchSides(BlockPlan plan, Judgement judgement, Pace pace) throws InterruptedException {
        prompts.beginBlock();
        List<Launch> done = new ArrayList<>();
        long startMs = budget.elapsedMs();
        for (String name : plan.order()) {
            String place = plan.paired() ? "pair " + (judgement.pairs().size() + 1) : "scoring launch";
            SideRunner runner = new SideRunner(
                    spec,
                    spec.side(name),
                    plan,
                    files,
                    clock.instant(),
                    secrets,
                    activity -> progress.doing(
                            place + ", " + name + ": " + activity + pace.timeLeft(budget.elapsedMs() - startMs)));
            Launch launch = runner.run(
                    launcher,
                    requireNonNull(evidence.identity().sides().get(name)),
                    prompts,
                    judgement.sample().method(),
                    baseline -> unscored(plan, judgement, done, baseline));
            done.add(launch);
            Failure failure = launch.record().failure();
            if (failure != null) {
                progress.note("The " + name + " " + failure.message() + ".");
                // After the candidate's failure the baseline still runs, to show whose fault it is.
                if (name.equals(Side.BASELINE)) {
                    return;
                }
            }
        }
    }

    /** Earlier pairs' answers, and this pair's too when the candidate went first. */
    private List<AnswerPair> unscored(BlockPlan plan, Judgement judgement, List<Launch> done, Launch baseline) {
        if (baseline.record().scoringMethod() == ScoringMethod.TEXT
                || !done.stream().allMatch(LaunchPair::sound)) {
            return List.of();
        }
        List<LaunchPair> pairs = new ArrayList<>(judgement.pairs());
        done.forEach(candidate -> pairs.add(new LaunchPair(plan.block(), Side.CANDIDATE, baseline, candidate)));
        return new ScoredSample(evidence, pairs).unscored();
    }
}
