package dev.paceproof.trial.planners;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.search.Duel;
import dev.paceproof.judge.search.Step;
import dev.paceproof.judge.search.TuneJudgement;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.tuning.Point;
import dev.paceproof.trial.tuning.Space;
import dev.paceproof.trial.tuning.Tried;
import dev.paceproof.trial.tuning.TuneSearch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Spends a tuning's budget: most on the search, one launch to score the leaders' answers, and the rest on the proof. */
record TuneSteps(TrialEvidence evidence, TuneJudgement judgement) {
    private static final int LEADERS_SCORED = 3;

    /** @param launchesInTime how many more launches the time budget would hold */
    Step next(long launchesInTime) {
        TunePlan plan = evidence.spec().plan(TunePlan.class);
        Policy policy = evidence.spec().policy();
        int left = (int) Math.min(plan.maxLaunches() - evidence.launchCount(), launchesInTime);
        if (judgement.isBroken() || judgement.duels().stream().anyMatch(duel -> duel.ended(Verdict.FASTER))) {
            return Step.STOP;
        }
        Optional<Duel> open =
                judgement.duels().stream().filter(duel -> !duel.decided()).findFirst();
        if (open.isPresent()) {
            return plan.maxLaunches() - evidence.launchCount() >= 2 ? new Step.Compare(open.get(), "proof") : Step.STOP;
        }
        long prompts = Seeds.derive(evidence.header().seed(), "screen");
        if (judgement.baselineLogRatios().isEmpty()) {
            return new Step.Screen(Side.BASELINE, Side.BASELINE, prompts, "launch 1");
        }

        Space space = new Space(plan.factors().stream()
                .map(factor -> new Space.Factor(factor.levels().size(), factor.ordered()))
                .toList());
        List<TuneJudgement.Variant> variants = judgement.variants();
        List<Tried> tried =
                new ArrayList<>(List.of(new Tried(space.baseline(), judgement.baselineLogRatios(), Tried.Fate.SOUND)));
        variants.forEach(variant -> tried.add(new Tried(
                point(plan, variant.levels()),
                variant.logRatios(),
                variant.out().isEmpty()
                        ? Tried.Fate.SOUND
                        : variant.outOfMemory() ? Tried.Fate.OUT_OF_MEMORY : Tried.Fate.OUT)));
        tried.removeIf(
                each -> each.fate() == Tried.Fate.SOUND && each.logRatios().isEmpty());
        TuneSearch search = new TuneSearch(space, tried, evidence.header().seed());

        // A proof after the first has a smaller share of the error rate, and takes two pairs more.
        int proofLaunches = 2 * policy.minPairs() + (judgement.duels().isEmpty() ? 0 : 4);
        int searchLeft = left - search.launchesToKeep(proofLaunches, left + evidence.launchCount());
        Optional<Point> move = search.next(searchLeft);
        // A wrong answer can be the fastest, so the leaders are scored halfway, and again before the last launches
        // refine them.
        List<String> unscored = search.leaders(LEADERS_SCORED).stream()
                .map(point -> label(plan, point))
                .filter(label ->
                        variants.stream().anyMatch(variant -> variant.label().equals(label) && variant.awaitsScores()))
                .toList();
        int scorings = evidence.closed(Purpose.SCORING).size();
        if (!unscored.isEmpty()
                && searchLeft > 1
                && searchLeft
                        <= (scorings == 0
                                ? evidence.launchCount()
                                : scorings == 1 ? TuneSearch.REFINING_LAUNCHES + 1 : 0)) {
            return new Step.Score(Side.BASELINE, unscored);
        }
        if (move.isPresent()) {
            String label = label(plan, move.get());
            return label.equals(Side.BASELINE) || evidence.identity().added().containsKey(label)
                    ? new Step.Screen(
                            Side.BASELINE,
                            label,
                            prompts,
                            "launch " + (evidence.launchCount() + 1) + " of " + plan.maxLaunches())
                    : new Step.Add(label, levels(plan, move.get()));
        }
        return search.winner(-StrictMath.log1p(-policy.minGain()))
                .filter(_ -> plan.maxLaunches() - evidence.launchCount() >= proofLaunches)
                .<Step>map(point -> new Step.Compare(judgement.nextProof(label(plan, point)), "proof"))
                .orElse(Step.STOP);
    }

    private static Point point(TunePlan plan, Map<String, String> levels) {
        return new Point(plan.factors().stream()
                .map(factor -> Math.max(
                        0,
                        factor.levels().stream()
                                .map(TunePlan.Level::name)
                                .toList()
                                .indexOf(levels.getOrDefault(factor.name(), ""))))
                .toList());
    }

    private static Map<String, String> levels(TunePlan plan, Point point) {
        Map<String, String> levels = new LinkedHashMap<>();
        IntStream.range(0, plan.factors().size())
                .filter(i -> point.level(i) > 0)
                .forEach(i -> levels.put(
                        plan.factors().get(i).name(),
                        plan.factors().get(i).levels().get(point.level(i)).name()));
        return levels;
    }

    private static String label(TunePlan plan, Point point) {
        String label = levels(plan, point).entrySet().stream()
                .map(level -> level.getKey() + (level.getValue().equals("on") ? "" : "=" + level.getValue()))
                .collect(joining("+"));
        return point.changes() == 0 ? Side.BASELINE : label.equals(Side.BASELINE) ? label + "=on" : label;
    }
}
