package dev.paceproof.trial.loop;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.trial.launch.Activity;
import dev.paceproof.trial.launch.LaunchCounts;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Words a block's progress: its place in the run, the side, what that is busy with, and the time left. */
final class BlockProgress {
    private final BlockPlanner.Run run;
    private final TimeBudget budget;
    private final long startMs;
    private final int launchesBefore;
    private final int launchesLeft;
    private final Set<String> begun = new HashSet<>();

    BlockProgress(BlockPlanner.Run run, TrialEvidence evidence, LaunchCounts launches, TimeBudget budget) {
        this.run = run;
        this.budget = budget;
        startMs = budget.elapsedMs();
        launchesBefore = evidence.launchCount();
        launchesLeft = Math.max(run.plan().order().size(), launches.fewest() - launchesBefore);
    }

    synchronized Supplier<String> of(String side, Activity activity) {
        begun.add(side);
        int launches = begun.size();
        return () -> run.place() + ", " + side + ": " + activity.words() + timeLeft(activity, launches);
    }

    /** Until the job's planner has an estimate, each launch is taken to last as long as those so far will have. */
    private String timeLeft(Activity activity, int launches) {
        long intoBlockMs = budget.elapsedMs() - startMs;
        String planned = run.timeLeft().apply(intoBlockMs);
        if (!planned.isEmpty()) {
            return planned;
        }
        long launchMs = (startMs + intoBlockMs + activity.leftMs()) / (launchesBefore + launches);
        long leftMs = Math.min(activity.leftMs() + (launchesLeft - launches) * launchMs, budget.leftMs());
        return leftMs < 1000 ? "" : "; " + Format.duration(leftMs) + " or more left";
    }
}
