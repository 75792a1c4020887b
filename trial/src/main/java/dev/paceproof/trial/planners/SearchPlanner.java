package dev.paceproof.trial.planners;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.search.BisectJudgement;
import dev.paceproof.judge.search.Duel;
import dev.paceproof.judge.search.SearchJudgement;
import dev.paceproof.judge.search.Step;
import dev.paceproof.judge.search.TryJudgement;
import dev.paceproof.judge.search.TuneJudgement;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.BlockPlanner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the steps of try, bisect and tune into blocks. */
final class SearchPlanner implements BlockPlanner {
    private final TrialEvidence evidence;
    private final RuleSet rules;
    private final SearchJudgement judgement;

    SearchPlanner(TrialEvidence evidence, RuleSet rules) {
        this.evidence = evidence;
        this.rules = rules;
        judgement = SearchJudgement.of(evidence, rules);
    }

    @Override
    public Next next(long budgetLeftMs) {
        Step step = switch (judgement) {
            case TryJudgement attempt -> attempt.step();
            case BisectJudgement bisection -> bisection.step();
            case TuneJudgement tuning ->
                new TuneSteps(evidence, tuning)
                        .next(budgetLeftMs / Math.max(1, BlockPlanners.launchMs(evidence, Purpose.SCREEN)));
        };
        if (budgetLeftMs <= 0 && !(step instanceof Step.Stop)) {
            return BlockPlanners.outOfTime("the rest", 0, budgetLeftMs);
        }
        return switch (step) {
            case Step.Stop _ -> End.JUDGED;
            case Step.Add(String label, Map<String, String> levels) -> new Add(label, levels);
            // Only a tuning has its screens scored, and so needs enough answers in them.
            case Step.Screen screen ->
                run(
                        BlockPlan.look(
                                evidence,
                                screen.side(),
                                screen.promptSeed(),
                                judgement instanceof TuneJudgement ? BlockPlan.topUp(evidence.spec(), 0) : 0),
                        screen.place(),
                        screen.reference(),
                        List.of(screen.side()));
            case Step.Score(String reference, List<String> sides) -> scoring(reference, sides);
            case Step.Compare(Duel duel, String place) ->
                duel.judgement().step() == Judgement.Step.SCORE
                        ? scoring(duel.reference(), List.of(duel.subject()))
                        : pair(
                                duel,
                                rules.order(
                                        evidence.header().seed(),
                                        duel.judgement().pairs().size()),
                                false,
                                place + ", pair " + (duel.judgement().pairs().size() + 1));
            case Step.Look(Duel duel, String place) ->
                !duel.unscored().isEmpty()
                        ? scoring(duel.reference(), List.of(duel.subject()))
                        : pair(duel, List.of(Side.CANDIDATE, Side.BASELINE), true, place);
        };
    }

    private Run pair(Duel duel, List<String> roles, boolean alone, String place) {
        BlockPlan own = BlockPlan.pair(duel.judgement().evidence(), roles, duel.judgement());
        List<String> order = roles.stream()
                .map(role -> role.equals(Side.BASELINE) ? duel.reference() : duel.subject())
                .toList();
        return run(
                own.within(evidence, duel.purpose(), order, alone ? !duel.began() : own.longChecks()),
                place,
                duel.reference(),
                List.of(duel.subject()));
    }

    private Run scoring(String reference, List<String> sides) {
        return run(BlockPlan.next(evidence, Purpose.SCORING, List.of(reference)), "scoring launch", reference, sides);
    }

    private static Run run(BlockPlan plan, String place, String reference, List<String> others) {
        return new Run(
                plan,
                place,
                _ -> "",
                Stream.concat(Stream.of(reference), others.stream()).distinct().toList());
    }

    /** The launch that asks is the last in the evidence. */
    @Override
    public List<AnswerPair> unscored(String side) {
        Launch scorer = evidence.attempts().getLast().launches().getLast();
        List<Duel> own = judgement.duels().stream()
                .filter(duel -> duel.reference().equals(scorer.side())
                        && duel.subject().equals(side)
                        && (scorer.isFor(Purpose.SCORING) || scorer.isFor(duel.purpose())))
                .toList();
        if (own.isEmpty() && scorer.isFor(Purpose.SCORING) && judgement instanceof TuneJudgement tuning) {
            return tuning.unscoredInScreen(side);
        }
        return own.stream().flatMap(duel -> duel.unscored().stream()).toList();
    }

    @Override
    public Optional<String> news(long budgetLeftMs) {
        Attempt last = evidence.attempts().getLast();
        List<String> sides = requireNonNull(last.closing()).order();
        if (sides.size() == 2) {
            return judgement.duels().reversed().stream()
                    .filter(duel -> sides.containsAll(List.of(duel.reference(), duel.subject()))
                            && !duel.judgement().times().isEmpty())
                    .findFirst()
                    .map(duel -> "%.40s against %.40s, pair %d: score so far %s"
                            .formatted(
                                    duel.subject(),
                                    duel.reference(),
                                    duel.judgement().times().size(),
                                    BlockPlanners.score(duel.judgement(), 1)));
        }
        String lead = "launch " + evidence.launchCount() + ": " + sides.getFirst();
        return switch (judgement) {
            case TuneJudgement tuning ->
                tuning.variants().stream()
                        .filter(variant -> variant.label().equals(sides.getFirst()))
                        .findFirst()
                        .map(variant -> lead
                                + variant.out()
                                        .map(verdict -> " is out (" + Json.word(verdict) + ")")
                                        .orElse(
                                                variant.logRatios().isEmpty()
                                                        ? ""
                                                        : " scores "
                                                                + Format.percent(PairTimes.score(variant.logRatios()
                                                                        .getLast()))));
            case BisectJudgement bisection ->
                bisection.result().tried().stream()
                        .filter(version -> version.label().equals(sides.getFirst()) && version.level() != null)
                        .findFirst()
                        .map(version -> "launch " + evidence.launchCount() + ": " + version.title() + " is like the "
                                + (requireNonNull(version.level()) > 0.5 ? "bad" : "good") + " end");
            case TryJudgement _ -> Optional.empty();
        };
    }

    @Override
    public RunResult result() {
        return judgement.result();
    }
}
