package dev.paceproof.judge.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.CanaryGate;
import dev.paceproof.judge.gates.CeilingGate;
import dev.paceproof.judge.gates.FidelityGate;
import dev.paceproof.judge.gates.OutputGate;
import dev.paceproof.judge.gates.RiderGate;
import dev.paceproof.judge.gates.SamplingGate;
import dev.paceproof.judge.gates.SuiteGate;
import dev.paceproof.judge.gates.SwitchGate;
import dev.paceproof.judge.gates.TokenCountGate;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.pairs.SideLoad;
import dev.paceproof.judge.speed.EqualWork;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Version 1 of the judge. Its rules and constants, with those of {@code gates} and {@code speed}, are frozen: old
 * evidence must give its old verdict, so a better rule goes into a new version beside this one.
 */
public final class Judgement {
    public static final int VERSION = 1;

    /** What a trial should do next. */
    public enum Step {
        RUN_PAIR,
        /** Launch the baseline alone, to score what the pairs so far have left. */
        SCORE,
        STOP
    }

    final TrialEvidence evidence;
    final Policy policy;
    final List<LaunchPair> pairs;
    private final List<LaunchPair> withScreen;
    final List<PairTimes> times = new ArrayList<>();
    final Map<String, Gate> gates = new LinkedHashMap<>();
    final List<String> reasons = new ArrayList<>();
    final LaunchFailures troubles;
    final ScoredSample sample;
    final SideLoad baseline;
    final SideLoad candidate;
    private final List<String> invalid;
    private @Nullable Verdict verdict;
    private Step step = Step.STOP;

    private Judgement(TrialEvidence evidence) {
        this.evidence = evidence;
        policy = evidence.spec().policy();
        withScreen = LaunchPair.allOf(evidence);
        pairs = withScreen.stream().filter(pair -> !pair.screened()).toList();
        troubles = new LaunchFailures(evidence);
        invalid = new ArrayList<>(troubles.invalid());
        sample = new ScoredSample(evidence, withScreen);
        baseline = new SideLoad(evidence.spec().side(Side.BASELINE), withScreen);
        candidate = new SideLoad(evidence.spec().side(Side.CANDIDATE), withScreen);
    }

    /** Judges by the version that the evidence records. */
    public static Judgement of(TrialEvidence evidence) {
        requireKnownVersion(evidence);
        Judgement judgement = new Judgement(evidence);
        judgement.runGates();
        judgement.decide();
        return judgement;
    }

    public static void requireKnownVersion(TrialEvidence evidence) {
        int version = evidence.header().judgeVersion();
        if (version != VERSION) {
            throw new InputException(evidence.runDir() + " needs version " + version
                    + " of the judge, which this release lacks. Upgrade Paceproof.");
        }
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
    public List<String> invalid() {
        return invalid;
    }

    /** A sentence for each gate that makes the candidate incorrect. */
    public List<String> failed() {
        return summaries(Gate::hasFailed, Set.of(GateNames.CEILINGS));
    }

    /** A sentence for each gate that a pass needs and lacks. Counts can be checked only where the baseline has a tokenizer, so that gate is named, not required. */
    public List<String> missing() {
        return summaries(gate -> !gate.hasPassed(), Set.of(GateNames.CEILINGS, GateNames.TOKEN_COUNTS));
    }

    public Optional<String> brokenCeilings() {
        return Optional.ofNullable(gates.get(GateNames.CEILINGS))
                .filter(Gate::hasFailed)
                .map(Gate::summary);
    }

    /** Whether a device vanished once, so that only another pair can tell whose fault that was. */
    public boolean awaitsRepeat() {
        return troubles.awaitsRepeat();
    }

    /** The candidate's screen beside the baseline's, and then their pairs. */
    public List<LaunchPair> screenAndPairs() {
        return withScreen;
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

    private void runGates() {
        List<AnswerPair> answers = withScreen.stream()
                .flatMap(pair -> pair.answersUnderLoad().stream())
                .toList();
        Checks checks = evidence.spec().checks();
        boolean steady =
                checks.canaries().stream().anyMatch(canary -> CanaryGate.baselineIsSteady(evidence, canary.id()));
        gates.put(GateNames.STABILITY, troubles.stability());
        SwitchGate.judge(evidence).ifPresent(gate -> gates.put(GateNames.SWITCHES, gate));
        checks.canaries().forEach(canary -> gates.put(canary.id(), CanaryGate.judge(evidence, canary.id())));
        gates.put(GateNames.OUTPUT, OutputGate.judge(answers));
        gates.put(GateNames.TOKEN_COUNTS, TokenCountGate.judge(evidence, answers, sample));
        gates.put(GateNames.FIDELITY, FidelityGate.judge(policy, answers, sample, steady));
        RiderGate.judge(policy, withScreen).ifPresent(gate -> gates.put(GateNames.RIDERS, gate));
        if (checks.samplingPrompts() > 0) {
            gates.put(GateNames.SAMPLING, SamplingGate.judge(evidence));
        }
        checks.suites().forEach(suite -> gates.put(suite.name(), SuiteGate.judge(evidence, suite)));
        CeilingGate.judge(policy.ceilings(), baseline, candidate)
                .ifPresent(gate -> gates.put(GateNames.CEILINGS, gate));
    }

    private void decide() {
        List<String> failed = failed();
        for (LaunchPair pair : pairs) {
            Optional<PairTimes> measured = EqualWork.times(pair, policy.primaryMetric());
            if (measured.isEmpty()) {
                // A candidate that is already incorrect, with empty answers say, must not void its own trial.
                if (failed.isEmpty()) {
                    invalid.add(Json.word(policy.primaryMetric()) + " could not be measured in block " + pair.block()
                            + ". Choose another primary_metric.");
                }
                break;
            }
            times.add(measured.get());
        }
        if (!invalid.isEmpty()) {
            conclude(Verdict.INVALID, invalid);
        } else if (troubles.awaitsRepeat()) {
            step = Step.RUN_PAIR;
        } else if (!failed.isEmpty()) {
            conclude(Verdict.INCORRECT, failed);
        } else {
            decideOnSpeed();
        }
    }

    private void decideOnSpeed() {
        Ending ending = evidence.ending();
        boolean outOfTime = evidence.outOfTime();
        if (outOfTime && times.size() > policy.minPairs() && times.size() % 2 == 1) {
            // The score must be that of the balanced pairs on which the verdict rests.
            times.removeLast();
        }
        Optional<Verdict> speed = StoppingRule.look(times, policy, outOfTime);
        boolean overBudget = brokenCeilings().isPresent() && times.size() >= policy.minPairs() && times.size() % 2 == 0;
        List<String> missing = missing();
        if (speed.isEmpty() && !overBudget) {
            step = FidelityGate.worthScoringNow(policy, sample) ? Step.SCORE : Step.RUN_PAIR;
        } else if (outOfTime && !missing.isEmpty()) {
            conclude(
                    Verdict.INCONCLUSIVE,
                    Stream.concat(Stream.of(requireNonNull(ending).message()), missing.stream())
                            .toList());
        } else if (!sample.unscored().isEmpty()) {
            step = Step.SCORE;
        } else if (!missing.isEmpty()) {
            conclude(Verdict.INVALID, missing);
        } else if (overBudget) {
            conclude(Verdict.OVER_BUDGET, List.of(brokenCeilings().orElseThrow()));
        } else {
            conclude(
                    speed.orElseThrow(),
                    outOfTime ? List.of(requireNonNull(ending).message()) : List.of());
        }
    }

    private List<String> summaries(Predicate<Gate> which, Set<String> except) {
        return gates.entrySet().stream()
                .filter(gate -> which.test(gate.getValue()) && !except.contains(gate.getKey()))
                .map(gate -> gate.getKey() + ": " + gate.getValue().summary())
                .toList();
    }

    private void conclude(Verdict reached, List<String> because) {
        verdict = reached;
        reasons.addAll(because);
    }
}
