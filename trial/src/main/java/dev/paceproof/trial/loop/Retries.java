package dev.paceproof.trial.loop;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.repeats.Disturbances;
import dev.paceproof.judge.repeats.Flakes;
import dev.paceproof.judge.repeats.RepeatWarnings;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.LaunchContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Launches the sides of one attempt at a block, and tries again where the judge's version calls a failure a flake. */
final class Retries {
    private final LaunchContext context;
    private final TrialEvidence earlier;
    private final BlockPlan plan;
    private final Progress progress;
    private final boolean patient;
    private final List<Launch> launches = new ArrayList<>();
    private final List<Launch> flakes = new ArrayList<>();

    /** Starts one side, and takes it through its block. */
    interface Start {
        Launch run() throws InterruptedException;
    }

    /** A search's screen is not patient: a variant that does not start has answered what it was asked. */
    Retries(LaunchContext context, TrialEvidence earlier, BlockPlan plan, Progress progress, boolean patient) {
        this.patient = patient;
        this.context = context;
        this.earlier = earlier;
        this.plan = plan;
        this.progress = progress;
    }

    /** The launch that stands, failed or not. Nothing when the whole block must begin again. */
    Optional<Launch> launch(String side, Start start) throws InterruptedException {
        while (true) {
            if (context.rules().asks(Procedure.LAUNCHES_DESCRIBED)) {
                context.files().writeStart(plan.block(), plan.attempt(), side);
            }
            Launch launch = start.run();
            Flakes.Remedy remedy = settle(launch);
            if (remedy != Flakes.Remedy.START_AGAIN) {
                return Optional.of(launch).filter(_ -> remedy == Flakes.Remedy.NONE);
            }
        }
    }

    private synchronized Flakes.Remedy settle(Launch launch) {
        Flakes.Remedy remedy = !patient && !launch.side().equals(context.spec().baselineName())
                ? Flakes.Remedy.NONE
                : Flakes.after(
                        earlier.with(new Attempt(plan.block(), plan.attempt(), null, launches, flakes)),
                        context.rules(),
                        launch.record());
        if (remedy == Flakes.Remedy.NONE) {
            launches.add(launch);
        } else {
            context.files().moveToFlakes(plan.block(), plan.attempt(), launch.side());
            flakes.add(launch);
            progress.note(RepeatWarnings.of(new SideFailure(
                    launch.side(), plan.block(), requireNonNull(launch.record().failure()), true)));
        }
        return remedy;
    }

    /** Whether the attempt is left unclosed, for another to take its place. */
    synchronized boolean repeatsBlock() {
        return flakes.stream()
                .anyMatch(flake -> requireNonNull(flake.record().failure()).kind() != Failure.Kind.START);
    }

    /** The closing record, with what disturbed the block. */
    synchronized BlockRecord marked(BlockRecord closing) {
        return Disturbances.mark(closing, launches, earlier, context.rules());
    }
}
