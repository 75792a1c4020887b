package dev.paceproof.trial.planners;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.BlockPlanner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pairs with every reference, then the starts, the final smoke test and the reload. */
final class QualificationPlanner implements BlockPlanner {
    private final TrialEvidence evidence;
    private final RuleSet rules;
    private @Nullable QualificationJudgement judged;

    QualificationPlanner(TrialEvidence evidence, RuleSet rules) {
        this.rules = rules;
        this.evidence = evidence;
    }

    private QualificationJudgement judgement() {
        if (judged == null) {
            judged = new QualificationJudgement(evidence, rules);
        }
        return judged;
    }

    @Override
    public Next next(long budgetLeftMs) {
        QualificationJudgement.Step step = judgement().step();
        if (step.purpose() == Purpose.PAIR && !morePairsFit(step, budgetLeftMs)) {
            step = judgement().afterPairs();
        }
        if (step.stops()) {
            return End.JUDGED;
        }
        if (budgetLeftMs <= 0) {
            return BlockPlanners.outOfTime("the rest", 0, budgetLeftMs);
        }
        if (step.purpose() == Purpose.PAIR) {
            return new Run(
                    BlockPlan.pair(
                            evidence,
                            rules.order(evidence.header().seed(), evidence.pairedOrders(), step.sides()),
                            judgement().held()),
                    "pair " + (pairs() + 1));
        }
        return new Run(
                BlockPlan.next(evidence, step.purpose(), step.sides()).from(step.start()),
                place(step.purpose(), step.start()));
    }

    private int pairs() {
        return judgement().held().times().size();
    }

    /** Pairs beyond the fewest give way to the sections that follow them, without which nothing can pass. */
    private boolean morePairsFit(QualificationJudgement.Step step, long budgetLeftMs) {
        if (pairs() < evidence.spec().policy().minPairs() || pairs() % 2 == 1) {
            return true;
        }
        Qualification.Startup startup =
                evidence.spec().plan(Qualification.class).startup();
        long startMs = (long) evidence.launches(Side.CANDIDATE).stream()
                .mapToLong(launch -> launch.record().times().startupMs())
                .average()
                .orElse(0);
        // The scoring launch and the smoke test each count as a paired launch, and a bare start as two, to be safe.
        return (2L * step.sides().size() + 2) * BlockPlanners.launchMs(evidence, Purpose.PAIR)
                        + (2L * startup.states().size() * startup.repeats() + 1) * 2 * startMs
                < budgetLeftMs;
    }

    private static String place(Purpose purpose, StartState start) {
        return switch (purpose) {
            case STARTUP -> "start with " + start.words();
            case SMOKE -> "final smoke test";
            default -> Json.word(purpose) + " launch";
        };
    }

    @Override
    public List<AnswerPair> unscored(String side) {
        return side.equals(Side.CANDIDATE)
                ? BlockPlanners.unscored(new TwoSides(evidence, evidence.spec().baselineName(), side).compared(), rules)
                : List.of();
    }

    @Override
    public Optional<String> news(long budgetLeftMs) {
        List<Launch> launches = evidence.attempts().getLast().launches();
        LaunchRecord first = launches.getFirst().record();
        if (launches.stream().anyMatch(launch -> launch.record().failure() != null)
                || first.purpose() == Purpose.SCORING) {
            return Optional.empty();
        }
        if (first.purpose() == Purpose.PAIR) {
            Judgement best = judgement().againstBest();
            return best.times().isEmpty()
                    ? Optional.empty()
                    : Optional.of("pair " + pairs() + ": score so far " + BlockPlanners.score(best, 1) + " against "
                            + judgement().headline().reference());
        }
        return Optional.of(place(
                        requireNonNull(first.purpose()),
                        requireNonNull(first.observation()).asked()) + ": "
                + launches.stream()
                        .map(launch -> launch.side() + " answered in "
                                + Format.duration(launch.record().times().startupMs()))
                        .collect(joining(", ")));
    }

    @Override
    public RunResult result() {
        return judgement().result();
    }
}
