package dev.paceproof.trial.loop;

import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.trial.launch.BlockPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** What a job makes of its evidence so far. It has no side effects, so a resumed run goes on as the first would have. */
public interface BlockPlanner {
    sealed interface Next {}

    /**
     * Another block.
     *
     * @param place names it in a line of progress
     * @param timeLeft from the milliseconds spent in the block, text to append to that line
     * @param cast in a search, the sides that the block concerns, and first the one that the others are held to. Otherwise empty
     */
    record Run(BlockPlan plan, String place, LongFunction<String> timeLeft, List<String> cast) implements Next {
        public Run(BlockPlan plan, String place, LongFunction<String> timeLeft) {
            this(plan, place, timeLeft, List.of());
        }

        public Run(BlockPlan plan, String place) {
            this(plan, place, _ -> "");
        }
    }

    /** A side of the job's plan must join the run first. */
    record Add(String label, Map<String, String> levels) implements Next {}

    record End(Ending.Reason reason, String message) implements Next {
        public static final End JUDGED = new End(Ending.Reason.JUDGED, "");
    }

    Next next(long budgetLeftMs);

    /** Some of one side's answers that the baseline should score now. It is asked again until it has none. */
    List<AnswerPair> unscored(String side);

    /** A line on the block that has just closed. */
    Optional<String> news(long budgetLeftMs);

    RunResult result();
}
