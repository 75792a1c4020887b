package dev.paceproof.trial.courses;

import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.trial.Ending;
import dev.paceproof.core.trial.LaunchOrder;
import dev.paceproof.core.trial.Purpose;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.Course;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pairs of a baseline and a candidate, until the judge has a verdict. */
final class CompareCourse implements Course {
    private final TrialEvidence evidence;
    private @Nullable Judgement judged;

    CompareCourse(TrialEvidence evidence) {
        this.evidence = evidence;
    }

    private Judgement judgement() {
        if (judged == null) {
            judged = Judgement.of(evidence);
        }
        return judged;
    }

    @Override
    public Next next(long budgetLeftMs) {
        Judgement judgement = judgement();
        if (judgement.step() == Judgement.Step.STOP) {
            return End.JUDGED;
        }
        Pace pace = new Pace(evidence, judgement, budgetLeftMs);
        Optional<String> noTime = pace.whyNotAnotherBlock();
        if (noTime.isPresent()) {
            return new End(Ending.Reason.TIME_BUDGET, noTime.get());
        }
        if (judgement.step() == Judgement.Step.SCORE) {
            return new Run(BlockPlan.next(evidence, Purpose.SCORING, List.of(Side.BASELINE)), "scoring launch");
        }
        int pairs = judgement.pairs().size();
        return new Run(
                BlockPlan.pair(evidence, LaunchOrder.of(evidence.header().seed(), pairs), judgement),
                "pair " + (pairs + 1),
                pace::timeLeft);
    }

    @Override
    public List<AnswerPair> unscored(String side) {
        return Courses.unscored(evidence);
    }

    @Override
    public Optional<String> news(long budgetLeftMs) {
        Judgement judgement = judgement();
        int pairs = judgement.times().size();
        return pairs > 0
                        && judgement.pairs().get(pairs - 1).block()
                                == evidence.attempts().getLast().block()
                ? Optional.of(new Pace(evidence, judgement, budgetLeftMs).pairLine())
                : Optional.empty();
    }

    @Override
    public Object result() {
        return judgement().result();
    }
}
