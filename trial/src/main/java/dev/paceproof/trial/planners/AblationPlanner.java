package dev.paceproof.trial.planners;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.judge.ablation.Entrant;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.BlockPlanner;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A screen of every variant, then the pairs that an ablation or a round asks for. */
final class AblationPlanner implements BlockPlanner {

    /** Kept back from the budget for the baseline's last launch, without which no variant is checked. */
    private static final int LAUNCHES_TO_WRAP_UP = 2;

    private final TrialEvidence evidence;

    private final AblationJudgement judgement;
    private final int variants;
    private final Supplier<AblationJudgement.Step> steps;
    private final Supplier<RunResult> result;

    static BlockPlanner ofAblation(TrialEvidence evidence, RuleSet rules) {
        AblationJudgement judgement = new AblationJudgement(evidence, rules);
        return new AblationPlanner(judgement, judgement::step, judgement::result);
    }

    static BlockPlanner ofRound(TrialEvidence evidence, RuleSet rules) {
        RoundJudgement judgement = new RoundJudgement(evidence, rules);
        return new AblationPlanner(judgement.screen(), judgement::step, judgement::result);
    }

    private AblationPlanner(
            AblationJudgement judgement, Supplier<AblationJudgement.Step> steps, Supplier<RunResult> result) {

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
        long neededMs = launchesToNextDecision(step) * BlockPlanners.launchMs(evidence, step.purpose());
        if (budgetLeftMs > neededMs) {
            return run(step);
        }
        AblationJudgement.Step last = judgement.wrapUp();
        return last.stops() || budgetLeftMs <= 0
                ? BlockPlanners.outOfTime(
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
                            judgement.rules().order(evidence.header().seed(), earlier, step.sides())),
                    "finals, block " + (earlier.size() + 1));
        }
        if (step.purpose() == Purpose.SCORING) {
            return new Run(BlockPlan.next(evidence, Purpose.SCORING, step.sides()), "scoring launch");
        }
        int waiting = judgement.unscreened().size();
        String left = waiting == 0 || evidence.attempts().isEmpty()
                ? ""
                : "; " + Format.duration((waiting + 1) * BlockPlanners.launchMs(evidence, Purpose.SCREEN))
                        + " of screening left";
        return new Run(
                BlockPlan.screen(evidence, judgement.rules(), step.sides().getFirst(), waiting > 0),
                "screen",
                _ -> left);
    }

    @Override
    public List<AnswerPair> unscored(String side) {
        Entrant entrant = judgement.entrant(side);
        return entrant.awaitsScores() ? entrant.judgement().sample().unscored() : List.of();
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
            return "is incorrect (" + own.failed().getFirst().gate() + ")";
        }
        return !own.times().isEmpty()
                ? BlockPlanners.score(own, judgement.finals().rivals(entrant.label()))
                : entrant.screened().stream()
                        .mapToObj(ratio -> Format.percent(PairTimes.score(ratio)))
                        .findFirst()
                        .orElse("was not timed");
    }

    @Override
    public RunResult result() {
        return result.get();
    }
}
