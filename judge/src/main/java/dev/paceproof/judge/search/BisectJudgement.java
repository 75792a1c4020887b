package dev.paceproof.judge.search;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.BisectResult;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a bisection: fresh pairs of the two ends, looks at the versions between, and fresh pairs of the culprit and its parent.
 * A look for speed is one launch on the prompts of a pair of the ends. A look for output is a pair with the good end, which scores it.
 */
public final class BisectJudgement implements SearchJudgement {
    final TrialEvidence evidence;
    final RuleSet rules;
    final BisectPlan plan;
    final List<Duel> duels = new ArrayList<>();
    final List<Finding> reasons = new ArrayList<>();
    final List<StepLocator.Look> looks = new ArrayList<>();

    /** Why, by version. */
    final SortedMap<Integer, String> skipped = new TreeMap<>();

    BisectResult.Outcome outcome = BisectResult.Outcome.INCONCLUSIVE;
    BisectResult.@Nullable Regression finding;

    @Nullable
    Duel confirmed;

    private final String good;
    private final String bad;
    private final Step step;

    BisectJudgement(TrialEvidence evidence, RuleSet rules, BisectPlan plan) {
        this.evidence = evidence;
        this.rules = rules;
        this.plan = plan;
        good = plan.label(0);
        bad = plan.versions().getLast().name();
        evidence.identity()
                .added()
                .forEach((label, side) -> Optional.ofNullable(side.unavailable())
                        .ifPresent(why -> skipped.put(
                                plan.indexOf(label), why.lines().findFirst().orElse(""))));
        step = decide();
    }

    public Step step() {
        return step;
    }

    private boolean has(String label) {
        return label.equals(good) || evidence.identity().added().containsKey(label);
    }

    private Step decide() {
        if (!has(bad)) {
            return new Step.Add(bad, Map.of());
        }
        String unbuilt = skipped.get(plan.versions().size() - 1);
        if (unbuilt != null) {
            return conclude(BisectResult.Outcome.INVALID, List.of(new Finding(Code.BUILD_FAILED, unbuilt)));
        }
        Duel ends = Duel.of(evidence, rules, rules.stopping(), good, bad, Purpose.PAIR);
        duels.add(ends);
        if (!ends.decided()) {
            return new Step.Compare(ends, "the two ends");
        }
        if (ends.ended(Verdict.INVALID) || ends.neverStarted()) {
            return conclude(BisectResult.Outcome.INVALID, ends.reasons());
        }
        if (ends.ended(Verdict.INCONCLUSIVE)) {
            return conclude(BisectResult.Outcome.INCONCLUSIVE, ends.reasons());
        }
        if (!ends.ended(Verdict.SLOWER) && !ends.ended(Verdict.INCORRECT)) {
            return conclude(
                    BisectResult.Outcome.ENDS_ALIKE,
                    List.of(new Finding(
                            Code.ENDS_ALIKE,
                            "The bad end is correct, and " + (ends.ended(Verdict.FASTER) ? "faster than" : "as fast as")
                                    + " the good end on this workload.")));
        }
        finding = ends.ended(Verdict.SLOWER) ? BisectResult.Regression.SLOWER : BisectResult.Regression.INCORRECT;
        return finding == BisectResult.Regression.SLOWER ? searchForSpeed(ends) : searchForOutput(ends);
    }

    private Step searchForSpeed(Duel ends) {
        Judgement compared = ends.judgement();
        EndLevels levels = new EndLevels(
                compared.times(),
                -rules.stopping().estimate(compared.times(), 1).logRatio());
        List<Integer> usable = levels.usable();
        // A disturbed look is repeated on the same prompts, so only the others count towards whose turn it is.
        List<Attempt> screens = evidence.closed(Purpose.SCREEN);
        for (int i = 0; i < screens.size(); i++) {
            Launch launch = screens.get(i).launches().getFirst();
            int pair = usable.get(i % usable.size());
            int version = plan.indexOf(launch.side());
            LaunchPair reference = compared.pairs().get(pair);
            Optional<PairTimes> times = Optional.of(launch)
                    .filter(LaunchPair::sound)
                    .flatMap(own -> rules.timing()
                            .times(
                                    new LaunchPair(reference.block(), Side.BASELINE, reference.baseline(), own),
                                    compared.policy().primaryMetric(),
                                    compared.evidence().spec()));
            times.ifPresentOrElse(
                    measured -> looks.add(new StepLocator.Look(version, levels.level(pair, measured.candidate()))),
                    () -> skipped.put(
                            version,
                            "It "
                                    + (launch.record().failure() == null
                                            ? "could not be timed"
                                            : launch.record().failure().message())
                                    + "."));
        }
        int block =
                compared.pairs().get(usable.get(screens.size() % usable.size())).block();
        int attempt = evidence.attempts().stream()
                .filter(each -> each.block() == block && each.closed())
                .findFirst()
                .orElseThrow()
                .number();
        return search(
                levels.likelihood(),
                levels.confirming(rules.stopping()),
                Verdict.SLOWER,
                label -> new Step.Screen(
                        good, label, Seeds.derive(evidence.header().seed(), "block", block, attempt), place()));
    }

    private Step searchForOutput(Duel ends) {
        for (String label : evidence.identity().added().keySet().stream()
                .filter(label -> !label.equals(bad) && !skipped.containsKey(plan.indexOf(label)))
                .toList()) {
            Duel look = lookFor(label);
            int version = plan.indexOf(label);
            if (look.judgement().invalid().stream().anyMatch(reason -> reason.code() == Code.BASELINE_FAILED)) {
                return conclude(BisectResult.Outcome.INVALID, look.reasons());
            }
            if (look.neverStarted()) {
                skipped.put(version, "It does not start.");
                continue;
            }
            boolean fails = !look.judgement().failed().isEmpty();
            int pairs = look.judgement().pairs().size();
            // Its pairs are judged together, so once they fail, none of them counts as clean.
            IntStream.range(0, Math.max(pairs, fails ? 1 : 0))
                    .forEach(_ -> looks.add(new StepLocator.Look(version, fails ? 1 : 0)));
            if (fails) {
                looks.add(new StepLocator.Look(version, 1));
            }
            if (look.began()) {
                duels.add(look);
            }
        }
        double power = Math.min(0.97, 1.5 / Math.max(1, ends.judgement().pairs().size()));
        return search(
                StepLocator.Likelihood.ofGates(power),
                new GivingUp(rules.stopping(), 1, _ -> true),
                Verdict.INCORRECT,
                label -> new Step.Look(lookFor(label), place()));
    }

    private Duel lookFor(String label) {
        return Duel.of(evidence, rules, rules.stopping(), good, label, Purpose.PAIR);
    }

    private String place() {
        return "look " + (looks.size() + 1);
    }

    private Step search(
            StepLocator.Likelihood likelihood, StoppingRule stopping, Verdict wanted, Function<String, Step> look) {
        looks.removeIf(each -> skipped.containsKey(each.version()));
        List<StepLocator.Gap> refuted = new ArrayList<>();
        for (StepLocator.Gap gap : testedGaps()) {
            Duel duel = confirmation(gap, stopping);
            duels.add(duel);
            if (!duel.decided()) {
                return new Step.Compare(duel, "confirmation");
            }
            if (duel.ended(wanted) && !duel.neverStarted()) {
                confirmed = duel;
                return gap.firstBad() - gap.lastGood() == 1
                        ? conclude(BisectResult.Outcome.CULPRIT, duel.reasons())
                        : conclude(
                                BisectResult.Outcome.SEVERAL_SUSPECTS,
                                List.of(
                                        new Finding(
                                                Code.SKIPPED_VERSIONS,
                                                "The versions between these two do not build or start, so any of them may be the culprit.")));
            }
            refuted.add(gap);
        }
        if (refuted.size() >= EndLevels.MOST_CONFIRMATIONS || evidence.outOfTime()) {
            return conclude(
                    BisectResult.Outcome.INCONCLUSIVE,
                    List.of(evidence.outOfTime() ? Finding.timeBudgetEnded(evidence) : unconfirmed()));
        }
        return switch (new StepLocator(plan.versions().size(), skipped.keySet(), looks, refuted, likelihood)
                .next(StepLocator.mostLooks(plan.versions().size()) * (1 + refuted.size()))) {
            case StepLocator.LookAt(int version) ->
                has(plan.label(version))
                        ? look.apply(plan.label(version))
                        : new Step.Add(plan.label(version), Map.of());
            case StepLocator.Confirm(StepLocator.Gap gap) ->
                refuted.contains(gap)
                        ? conclude(BisectResult.Outcome.INCONCLUSIVE, List.of(unconfirmed()))
                        : new Step.Compare(confirmation(gap, stopping), "confirmation");
        };
    }

    private static Finding unconfirmed() {
        return new Finding(
                Code.NOT_CONFIRMED,
                "The ends differ, but fresh pairs confirmed no single version. The change may be spread over many, or the host too noisy.");
    }

    private List<StepLocator.Gap> testedGaps() {
        return evidence.attempts().stream()
                .filter(attempt -> attempt.closed()
                        && attempt.launches().stream().anyMatch(launch -> launch.isFor(Purpose.CONFIRM)))
                .map(attempt -> requireNonNull(attempt.closing()).order().stream()
                        .map(plan::indexOf)
                        .sorted()
                        .toList())
                .map(two -> new StepLocator.Gap(two.getFirst(), two.getLast()))
                .distinct()
                .toList();
    }

    private Duel confirmation(StepLocator.Gap gap, StoppingRule stopping) {
        return Duel.of(
                evidence, rules, stopping, plan.label(gap.lastGood()), plan.label(gap.firstBad()), Purpose.CONFIRM);
    }

    private Step conclude(BisectResult.Outcome reached, List<Finding> because) {
        outcome = reached;
        reasons.addAll(because);
        return Step.STOP;
    }

    @Override
    public List<Duel> duels() {
        return duels;
    }

    @Override
    public Optional<Judgement> shown() {
        return Optional.ofNullable(confirmed)
                .or(() -> duels.stream().findFirst())
                .map(Duel::judgement);
    }

    @Override
    public BisectResult result() {
        return new BisectWriter(this).write();
    }
}
