package dev.paceproof.judge.compare;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.gates.Damage;
import dev.paceproof.judge.gates.GateRule;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.gates.LaunchFailures;
import dev.paceproof.judge.gates.Scope;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.pairs.SideLoad;
import dev.paceproof.judge.result.Breakdown;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.EfficiencyFigures;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SecondChances;
import dev.paceproof.judge.stages.StageTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a candidate against a baseline, and says what the trial should do next. Every job is judged through this. */
public final class Judgement {

    /** What a trial should do next. */
    public enum Step {
        RUN_PAIR,
        /** Launch the baseline alone, to score what the pairs so far have left. */
        SCORE,
        STOP
    }

    final TrialEvidence evidence;
    final RuleSet rules;
    final Policy policy;
    final List<LaunchPair> pairs;
    private final List<LaunchPair> withScreen;
    final List<PairTimes> times = new ArrayList<>();
    private final Comparison sides;
    private final List<JudgedGate> judged;
    final Map<String, Gate> gates;
    final List<Finding> reasons = new ArrayList<>();
    final LaunchFailures failures;
    final ScoredSample sample;
    final SideLoad baseline;
    final SideLoad candidate;
    private final List<Finding> invalid;
    private @Nullable Verdict verdict;
    private Step step = Step.STOP;

    private Judgement(TrialEvidence evidence, RuleSet rules) {
        this.evidence = evidence;
        this.rules = rules;
        policy = evidence.spec().policy();
        sides = Comparison.of(evidence, rules.gates());
        withScreen = sides.pairs();
        pairs = withScreen.stream()
                .filter(pair -> !pair.screened() && !pair.setAside())
                .toList();
        failures = sides.failures();
        invalid = new ArrayList<>(failures.invalid());
        sample = sides.sample();
        baseline = sides.baseline();
        candidate = sides.candidate();
        judged = JudgedGate.allOf(rules.gates().comparison(), sides);
        gates = JudgedGate.byName(judged);
    }

    /** By the version that the evidence records. */
    public static Judgement of(TrialEvidence evidence) {
        return of(evidence, RuleSets.RELEASED.of(evidence));
    }

    public static Judgement of(TrialEvidence evidence, RuleSet rules) {
        Judgement judgement = new Judgement(evidence, rules);
        judgement.decide();
        return judgement;
    }

    public RuleSet rules() {
        return rules;
    }

    public Step step() {
        return step;
    }

    /** For a run that has steps left, this is inconclusive. */
    public Verdict verdict() {
        return verdict != null ? verdict : Verdict.INCONCLUSIVE;
    }

    public TrialEvidence evidence() {
        return evidence;
    }

    public Policy policy() {
        return policy;
    }

    public List<LaunchPair> pairs() {
        return pairs;
    }

    public List<PairTimes> times() {
        return times;
    }

    public ScoredSample sample() {
        return sample;
    }

    public Map<String, Measures> timedLoad() {
        return new TreeMap<>(Map.of(Side.BASELINE, baseline.all(), Side.CANDIDATE, candidate.all()));
    }

    public Map<String, Gate> gates() {
        return gates;
    }

    /** Why the trial cannot be trusted. */
    public List<Finding> invalid() {
        return invalid;
    }

    /** A finding for each gate that makes the candidate incorrect. */
    public List<Finding> failed() {
        return judged.stream()
                .filter(JudgedGate::condemns)
                .map(JudgedGate::namedFinding)
                .toList();
    }

    /** A finding for each gate that a pass needs and lacks. */
    public List<Finding> missing() {
        return judged.stream()
                .filter(JudgedGate::lacking)
                .map(JudgedGate::namedFinding)
                .toList();
    }

    public Optional<Finding> brokenCeilings() {
        return judged.stream()
                .filter(gate ->
                        gate.need() == GateRule.Need.BUDGET && gate.outcome().hasFailed())
                .map(JudgedGate::finding)
                .findFirst();
    }

    /** Whether a device vanished once, so that only another pair can tell whose fault that was. */
    public boolean awaitsRepeat() {
        return failures.awaitsRepeat();
    }

    /** The candidate's screen beside the baseline's, and then their pairs. Those that were set aside are among them. */
    public List<LaunchPair> screenAndPairs() {
        return withScreen;
    }

    /** Null under a version that does not state it. */
    public @Nullable List<Untested> untested() {
        return rules.scope(judged).map(Scope::untested).orElse(null);
    }

    /** What "correct" covers, to follow a sentence that says it. It may be empty. */
    public String scope() {
        return rules.scope(judged).map(Scope::sentences).orElse("");
    }

    /** Null under a version that does not measure it. */
    public @Nullable DamageFigures damage() {
        return rules.asks(Procedure.DAMAGE_FIGURES) ? Damage.of(sides) : null;
    }

    /** Null under a version that does not give them. */
    public @Nullable EfficiencyFigures efficiency() {
        return rules.asks(Procedure.HOSTING_FIGURES)
                ? EfficiencyFigures.of(pairs.subList(0, times.size()), evidence.spec(), rules.stopping())
                : null;
    }

    /** The gates that a spec asks for, and those others that had something to judge. */
    public Map<String, Gate> gatesThatApply() {
        Set<GateId> askedFor =
                EnumSet.of(GateId.CANARY, GateId.SUITE, GateId.SAMPLING, GateId.TOKEN_COUNTS, GateId.CEILINGS);
        return JudgedGate.byName(judged.stream()
                .filter(gate -> askedFor.contains(gate.id()) || !gate.outcome().excused())
                .toList());
    }

    public List<String> warnings() {
        return Caveats.warnings(this);
    }

    /** What a trial of this size cannot see. */
    public List<String> limits() {
        return Caveats.limits(this);
    }

    /** The checks that were not run or not judged, in words. */
    public List<String> provisos() {
        return Sentences.provisos(this);
    }

    public CompareResult result() {
        return new ResultWriter(this).write();
    }

    private void decide() {
        List<Finding> failed = failed();
        if (failed.isEmpty()) {
            judged.stream().filter(JudgedGate::voids).map(JudgedGate::finding).forEach(invalid::add);
        }
        if (policy.untimed()) {
            invalid.removeIf(finding -> finding.code() == Code.CLIENT_SATURATED);
        }
        for (LaunchPair pair : policy.untimed() ? List.<LaunchPair>of() : pairs) {
            Optional<PairTimes> measured = rules.timing().times(pair, policy.primaryMetric(), evidence.spec());
            if (measured.isEmpty()) {
                // A candidate that is already incorrect, with empty answers say, must not void its own trial.
                if (failed.isEmpty()) {
                    invalid.add(new Finding(
                            Code.METRIC_NOT_MEASURED,
                            Json.word(policy.primaryMetric()) + " could not be measured in block " + pair.block()
                                    + ". Choose another primary_metric."));
                }
                break;
            }
            int before = times.isEmpty() ? 0 : pairs.get(times.size() - 1).block();
            times.add(SecondChances.marked(measured.get(), evidence, before, pair.block()));
        }
        if (!invalid.isEmpty()) {
            conclude(Verdict.INVALID, invalid);
        } else if (failures.awaitsRepeat()) {
            step = Step.RUN_PAIR;
        } else if (policy.untimed() && !sample.unscored().isEmpty() && evidence.ending() == null) {
            // The figures on damage are what was asked for, also of a candidate that has failed a gate.
            step = Step.SCORE;
        } else if (!failed.isEmpty()) {
            conclude(Verdict.INCORRECT, failed);
        } else if (policy.quick()) {
            decideFirstLook();
        } else {
            decideOnSpeed();
        }
    }

    /** One pair cannot give the gates all that a pass needs, so those that lack it are named, and void nothing. */
    private void decideFirstLook() {
        if (!pairs.isEmpty() && sample.unscored().isEmpty()) {
            Finding label = new Finding(
                    Code.FIRST_LOOK, "A first look has one launch of each side, which proves nothing of their speed.");
            conclude(
                    Verdict.SCREENED,
                    Stream.of(List.of(label), brokenCeilings().stream().toList(), missing())
                            .flatMap(List::stream)
                            .toList());
        } else if (evidence.outOfTime()) {
            conclude(Verdict.INCONCLUSIVE, List.of(Finding.timeBudgetEnded(evidence)));
        } else {
            step = pairs.isEmpty() ? Step.RUN_PAIR : Step.SCORE;
        }
    }

    private void decideOnSpeed() {

        boolean outOfTime = evidence.outOfTime();
        if (outOfTime && times.size() > policy.minPairs() && times.size() % 2 == 1) {
            // The score must be that of the balanced pairs on which the verdict rests.
            times.removeLast();
        }
        Optional<Verdict> speed =
                policy.untimed() ? untimedVerdict() : rules.stopping().look(times, policy, outOfTime);
        boolean overBudget = brokenCeilings().isPresent() && times.size() >= policy.minPairs() && times.size() % 2 == 0;
        List<Finding> missing = missing();
        if (speed.isEmpty() && !overBudget) {
            step = rules.gates().worthScoringNow().test(sides) ? Step.SCORE : Step.RUN_PAIR;
        } else if (outOfTime && !missing.isEmpty()) {
            conclude(
                    Verdict.INCONCLUSIVE,
                    Stream.concat(Stream.of(Finding.timeBudgetEnded(evidence)), missing.stream())
                            .toList());
        } else if (!sample.unscored().isEmpty()) {
            step = Step.SCORE;
        } else if (!missing.isEmpty()) {
            conclude(Verdict.INVALID, missing);
        } else if (overBudget) {
            conclude(Verdict.OVER_BUDGET, List.of(brokenCeilings().orElseThrow()));
        } else {
            conclude(speed.orElseThrow(), outOfTime ? List.of(Finding.timeBudgetEnded(evidence)) : List.of());
        }
    }

    /** With nothing to time, one pair gives all the answers, and only the gates can stand in the way. */
    private Optional<Verdict> untimedVerdict() {
        return pairs.isEmpty()
                ? Optional.of(Verdict.INCONCLUSIVE).filter(_ -> evidence.outOfTime())
                : Optional.of(Verdict.CORRECT);
    }

    private void conclude(Verdict reached, List<Finding> because) {
        verdict = reached;
        reasons.addAll(because);
    }

    /** Under any version, since it decides nothing. */
    public Optional<Breakdown> breakdown() {
        return StageTimes.of(pairs.subList(0, times.size()), rules.stopping());
    }
}
