package dev.paceproof.trial.launch;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One launch that a block needs.
 *
 * @param scoringMethod null until a baseline has been tried for one
 * @param doing hears what the launch is busy with
 */
public record LaunchRequest(
        Side side,
        Fingerprint fingerprint,
        BlockPlan plan,
        @Nullable ScoringMethod scoringMethod,
        Unscored unscored,
        Turns turns,
        Consumer<Activity> doing) {
    /** What a baseline should score of one side, given its own launch so far. */
    public interface Unscored {
        List<AnswerPair> given(Launch baseline, String side);
    }
}
