package dev.paceproof.trial.courses;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.core.ablation.AblationJudgement;
import dev.paceproof.core.ablation.Entrant;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.round.RoundJudgement;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.speed.PairTimes;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.Attempt;
import dev.paceproof.core.trial.Launch;
import dev.paceproof.core.trial.LaunchOrder;
import dev.paceproof.core.trial.Purpose;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.Course;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A screen of every variant, then the pairs that an ablation or a round asks for. */
final class AblationCourse implements Course {
    /** A damaged variant fails on a few answers, so the gates are asked between batches and the rest is spared. */
    private static final int SCORED_AT_ONCE = 16;

    /** Kept back from the budget for the baseline's last launch, without which no variant is checked. */
    private static final int LAUNCHES_TO_WRAP_UP = 2;

    private final TrialEvidence evidence;
    private final AblationJudgement judgement;
    private final int variants;
    private final Supplier<AblationJudgement.Step> steps;
    private final Supplier<Object> result;

    static Course ofAblation(TrialEvidence evidence) {
        AblationJudgement judgement = new AblationJudgement(evidence);
        return new AblationCourse(judgement, judgement::step, judgement::result);
    }

    static Course ofRound(TrialEvidence evidence) {
        RoundJudgement judgement = new RoundJudgement(evidence);
        return new AblationCourse(judgement.screen(), judgement::step, judgement::result);
    }

    private AblationCourse(
            AblationJudgement judgement, Supplier<AblationJudgement.Step> steps, Supplier<Object> result) {
        this.judgement = judgement;
        this.steps = steps;
        this.result = result;
        evidence = judgement.evidence();
        variants = evidence.spec().sides().size() - 1;
    }

    @Override
    public Next next(long budgetLeftMs) {
        AblationJudgement.Step step = steps.get();
        if (step.stops()) {
            return End.JUDGED;
        }
        long neededMs = launchesToNextDecision(step) * Courses.launchMs(evidence, step.purpose());
        if (budgetLeftMs > neededMs) {
            return run(step);
        }
        AblationJudgement.Step last = judgement.wrapUp();
        return last.stops() || budgetLeftMs <= 0
                ? Courses.outOfTime(
                        step.purpose() == Purpose.SCREEN ? "another screen" : "the next decision",
                        neededMs,
                        budgetLeftMs)
                : run(last);
    }

    private int launchesToNextDecision(AblationJudgement.Step step) {
        if (step.sides().equals(List.of(Side.BASELINE))) {
            return 0;
        }
        if (step.purpose() == Purpose.SCREEN) {
            return 1 + LAUNCHES_TO_WRAP_UP;
        }
        // A screen takes longer than a paired launch, so it cannot tell that the first decision is out of reach.
        int pairs = judgement.entrant(step.sides().get(1)).judgement().times().size();
        return step.sides().size()
                        * (pairs == 0 ? 1 : Math.max(evidence.spec().policy().minPairs(), pairs / 2 * 2 + 2) - pairs)
                + 1;
    }

    private Run run(AblationJudgement.Step step) {
        if (step.purpose() == Purpose.PAIR || step.purpose() == Purpose.CONFIRM) {
            List<List<String>> earlier = evidence.pairedOrders();
            return new Run(
                    BlockPlan.next(
                            evidence,
                            step.purpose(),
                            LaunchOrder.after(evidence.header().seed(), earlier, step.sides())),
                    "finals, block " + (earlier.size() + 1));
        }
        if (step.purpose() == Purpose.SCORING) {
            return new Run(BlockPlan.next(evidence, Purpose.SCORING, step.sides()), "scoring launch");
        }
        int waiting = judgement.unscreened().size();
        String left = waiting == 0 || evidence.attempts().isEmpty()
                ? ""
                : "; " + Format.duration((waiting + 1) * Courses.launchMs(evidence, Purpose.SCREEN))
                        + " of screening left";
        return new Run(BlockPlan.screen(evidence, step.sides().getFirst(), waiting > 0), "screen", _ -> left);
    }

    @Override
    public List<AnswerPair> unscored(String side) {
        Entrant entrant = judgement.entrant(side);
        return entrant.awaitsScores()
                ? entrant.judgement().sample().unscored().stream()
                        .limit(SCORED_AT_ONCE)
                        .toList()
                : List.of();
    }

    @Override
    public Optional<String> news(long budgetLeftMs) {
        Attempt last = evidence.attempts().getLast();
        List<Entrant> launched = last.launches().stream()
                .map(Launch::side)
                .filter(side -> !side.equals(Side.BASELINE))
                .map(judgement::entrant)
                .toList();
        if (launched.isEmpty()) {
            return Optional.empty();
        }
        String place = last.launches().getFirst().isFor(Purpose.SCREEN)
                ? "screen " + (variants - judgement.unscreened().size()) + " of " + variants
                : "finals, block " + evidence.pairedOrders().size();
        return Optional.of(place + ": "
                + launched.stream()
                        .map(entrant -> entrant.label() + " " + standing(entrant))
                        .collect(joining("; ")));
    }

    private String standing(Entrant entrant) {
        Judgement own = entrant.judgement();
        if (!own.failed().isEmpty()) {
            return "is incorrect (" + own.failed().getFirst().split(":", 2)[0] + ")";
        }
        return !own.times().isEmpty()
                ? Courses.score(
                        own.times(), requireNonNull(evidence.spec().ablation()).finalists())
                : entrant.screened().stream()
                        .mapToObj(ratio -> Format.percent(PairTimes.score(ratio)))
                        .findFirst()
                        .orElse("was not timed");
    }

    @Override
    public Object result() {
        return result.get();
    }
}
