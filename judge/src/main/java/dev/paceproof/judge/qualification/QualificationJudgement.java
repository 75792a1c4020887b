package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.FinalSmoke;
import dev.paceproof.judge.result.qualification.Headline;
import dev.paceproof.judge.result.qualification.TargetCheck;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.SecondChances;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges a qualification  and says what it should do next: pairs, their
 * scoring, starts from each state, the final smoke test, and the reload.
 *
 * <p>The candidate must meet the requirement against every reference. That is one claim, so the error rate needs no
 * dividing.
 */
public final class QualificationJudgement {
    /** The next block. Its sides come in no order; there are none when the qualification is over. */
    public record Step(Purpose purpose, List<String> sides, StartState start) {
        static final Step STOP = new Step(Purpose.SCORING, List.of(), StartState.STEADY);

        public boolean stops() {
            return sides.isEmpty();
        }
    }

    record Conclusion(Verdict verdict, List<Finding> reasons) {}

    final TrialEvidence evidence;
    final RuleSet rules;
    final Qualification plan;
    final List<Speeds> references;
    final Speeds best;

    /** The candidate against the reference that output is held to. */
    final Judgement held;

    final Artifact measured;
    final Optional<SmokeJudgement> smoke;
    final SortedMap<Target, TargetCheck> targets;

    private final Policy policy;
    private final List<Finding> invalid = new ArrayList<>();
    private final List<Finding> incorrect = new ArrayList<>();

    /** By the version that the evidence records. */
    public QualificationJudgement(TrialEvidence evidence) {
        this(evidence, RuleSets.RELEASED.of(evidence));
    }

    public QualificationJudgement(TrialEvidence evidence, RuleSet rules) {
        this.rules = rules;
        this.evidence = evidence;
        plan = evidence.spec().plan(Qualification.class);
        policy = evidence.spec().policy();
        references = plan.references().stream()
                .map(name ->
                        new Speeds(name, Judgement.of(new TwoSides(evidence, name, Side.CANDIDATE).compared(), rules)))
                .toList();
        held = references.getFirst().judgement();
        best = Collections.min(references, Comparator.comparingDouble(Speeds::logRatio));
        measured = Artifact.of(
                evidence.spec().side(Side.CANDIDATE),
                requireNonNull(evidence.identity().sides().get(Side.CANDIDATE)).files());
        smoke = SmokeJudgement.of(evidence, rules, measured);
        targets = new TargetChecks(evidence, best, held).all();
        findFaults();
    }

    private void findFaults() {
        for (Speeds speeds : references) {
            // A candidate that is already incorrect must not void its trial against another reference.
            speeds.judgement().invalid().stream()
                    .filter(reason -> held.failed().isEmpty() || reason.code() != Code.METRIC_NOT_MEASURED)
                    .map(reason -> reason.reworded(sentence -> naming(speeds.reference(), sentence)))
                    .forEach(this::voidOnce);
        }
        held.failed().forEach(reason -> incorrect.add(againstHeld(reason)));
        for (Side side : evidence.spec().sides()) {
            evidence.launches(side.name()).stream()
                    .filter(launch -> launch.isFor(Purpose.PAIR) || launch.isFor(Purpose.STARTUP))
                    .forEach(this::examine);
        }
        Lifecycle.firstAnswerFault(evidence, rules, Side.CANDIDATE, Purpose.STARTUP)
                .ifPresent(gate -> incorrect.add(againstHeld(gate.finding())));
        smoke.ifPresent(
                last -> last.findings(JudgedGate::condemns).forEach(reason -> incorrect.add(againstHeld(reason))));
    }

    /** The candidate's failures are found again against each reference. */
    private void voidOnce(Finding reason) {
        if (!invalid.contains(reason)) {
            invalid.add(reason);
        }
    }

    private Finding againstHeld(Finding finding) {
        return finding.reworded(sentence -> naming(plan.references().getFirst(), sentence));
    }

    private void examine(Launch launch) {
        boolean candidate = launch.side().equals(Side.CANDIDATE);
        String who = candidate ? "The candidate" : "The reference " + launch.side();
        Observation seen = launch.record().observation();
        Failure failure = launch.record().failure();
        if (failure != null && seen != null && launch.isFor(Purpose.STARTUP)) {
            (candidate ? incorrect : invalid)
                    .add(new Finding(
                            candidate ? Code.START_FAILED : Code.BASELINE_FAILED,
                            who + " " + failure.message() + ", in a start with "
                                    + seen.asked().words() + "."));
        }
        if (seen != null
                && !seen.files()
                        .equals(requireNonNull(evidence.identity().sides().get(launch.side()))
                                .files())) {
            voidOnce(new Finding(
                    Code.FILES_CHANGED,
                    who + "'s files changed while it was being measured. Keep them still, and qualify again."));
        }
    }

    /** The gates speak of a baseline, which here is one reference of several. */
    static String naming(String reference, String sentence) {
        return sentence.replaceAll("(?<=\\b[Tt]he )baseline\\b", Matcher.quoteReplacement("reference " + reference));
    }

    public Judgement held() {
        return held;
    }

    public Judgement againstBest() {
        return best.judgement();
    }

    public Headline headline() {
        return Headlines.of(best);
    }

    public Step step() {
        if (invalid.isEmpty() && (held.awaitsRepeat() || (incorrect.isEmpty() && needsPair()))) {
            return new Step(
                    Purpose.PAIR,
                    Stream.concat(plan.references().stream(), Stream.of(Side.CANDIDATE))
                            .toList(),
                    StartState.STEADY);
        }
        return afterPairs();
    }

    /** The next step once there are to be no more pairs. */
    public Step afterPairs() {
        if (!invalid.isEmpty() || !incorrect.isEmpty()) {
            return Step.STOP;
        }
        if (!held.sample().unscored().isEmpty()) {
            return new Step(Purpose.SCORING, List.of(plan.references().getFirst()), StartState.STEADY);
        }
        if (!held.missing().isEmpty()) {
            return Step.STOP;
        }
        List<StartState> states = plan.startup().states();
        int started = evidence.closed(Purpose.STARTUP).size();
        if (started < states.size() * plan.startup().repeats()) {
            List<String> both = Stream.of(best.reference(), Side.CANDIDATE)
                    .filter(side -> evidence.spec().side(side).launched())
                    .toList();
            return new Step(
                    Purpose.STARTUP,
                    started / states.size() % 2 == 0 ? both : both.reversed(),
                    states.get(started % states.size()));
        }
        String shipped = SmokeJudgement.side(evidence.spec());
        if (smoke.isEmpty()) {
            return new Step(Purpose.SMOKE, List.of(shipped), StartState.STEADY);
        }
        return evidence.closed(Purpose.RELOAD).isEmpty()
                        && evidence.spec().side(shipped).launched()
                ? new Step(Purpose.RELOAD, List.of(shipped), StartState.STEADY)
                : Step.STOP;
    }

    private boolean needsPair() {
        int pairs = held.times().size();
        // A continuation takes up the pairs again, whatever sections had followed them.
        int since = evidence.continuations().isEmpty()
                ? 0
                : evidence.continuations().getLast().afterBlock();
        boolean movedOn = evidence.ending() != null
                || evidence.closed(Purpose.STARTUP).stream().anyMatch(attempt -> attempt.block() > since)
                || (smoke.isPresent()
                        && evidence.attempts().stream()
                                .anyMatch(attempt -> attempt.block() > since
                                        && attempt.launches().stream()
                                                .anyMatch(launch -> launch.isFor(Purpose.SMOKE))));
        if (movedOn || pairs >= Math.max(policy.maxPairs(), SecondChances.fewestPairs(held.times(), policy))) {
            return false;
        }
        if (pairs < policy.minPairs() || pairs % 2 == 1) {
            return true;
        }
        List<Optional<Verdict>> speeds =
                references.stream().map(each -> each.verdict(false)).toList();
        boolean failed = !overBudget().isEmpty()
                || speeds.stream().flatMap(Optional::stream).anyMatch(verdict -> verdict.exitStatus() != 0);
        return !failed
                && (speeds.contains(Optional.<Verdict>empty())
                        || !targets(TargetCheck.Status.UNDECIDED, Code.TARGET_UNDECIDED)
                                .isEmpty());
    }

    private List<Finding> targets(TargetCheck.Status status, Code code) {
        return targets.values().stream()
                .filter(check -> check.status() == status)
                .map(check -> new Finding(code, check.summary()))
                .toList();
    }

    private List<Finding> overBudget() {
        return Stream.of(
                        targets(TargetCheck.Status.FAILED, Code.TARGET_MISSED).stream(),
                        held.brokenCeilings().map(this::againstHeld).stream(),
                        otherArtifact()
                                .filter(_ -> plan.sameArtifact())
                                .map(note -> new Finding(Code.ARTIFACT_DIFFERS, note))
                                .stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** A sentence, if the build that ships is not the one that was measured. */
    Optional<String> otherArtifact() {
        return smoke.map(SmokeJudgement::result)
                .filter(last -> !last.sameAsMeasured())
                .map(FinalSmoke::note);
    }

    Conclusion conclusion() {
        if (!invalid.isEmpty() || !incorrect.isEmpty()) {
            return invalid.isEmpty()
                    ? new Conclusion(Verdict.INCORRECT, incorrect)
                    : new Conclusion(Verdict.INVALID, invalid);
        }
        if (evidence.ending() == null) {
            return new Conclusion(
                    Verdict.INCONCLUSIVE,
                    List.of(new Finding(Code.UNFINISHED, "It is unfinished; `paceproof resume` continues it.")));
        }
        if (evidence.outOfTime() && (!afterPairs().stops() || smoke.isEmpty())) {
            return new Conclusion(Verdict.INCONCLUSIVE, List.of(Finding.timeBudgetEnded(evidence)));
        }
        List<Finding> missing = Stream.of(
                        held.missing(),
                        smoke.map(last -> last.findings(JudgedGate::lacking)).orElse(List.of()),
                        held.missing().isEmpty()
                                ? targets(TargetCheck.Status.NOT_RUN, Code.TARGET_NOT_MEASURED)
                                : List.<Finding>of())
                .flatMap(List::stream)
                .toList();
        if (!missing.isEmpty()) {
            return new Conclusion(Verdict.INVALID, missing);
        }
        return onSpeed();
    }

    private Conclusion onSpeed() {
        List<Headline> all = references.stream().map(Headlines::of).toList();
        List<Finding> unmet = all.stream()
                .filter(each -> each.verdict().exitStatus() != 0)
                .map(each -> new Finding(Code.ofSpeed(each.verdict()), shortfall(each)))
                .toList();
        List<Finding> undecided = targets(TargetCheck.Status.UNDECIDED, Code.TARGET_UNDECIDED);
        List<Finding> reasons =
                Stream.of(overBudget(), unmet, undecided).flatMap(List::stream).toList();
        Set<Verdict> reached = all.stream()
                .map(Headline::verdict)
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Verdict.class)));
        if (!overBudget().isEmpty()) {
            reached.add(Verdict.OVER_BUDGET);
        }
        if (!undecided.isEmpty()) {
            reached.add(Verdict.INCONCLUSIVE);
        }
        return new Conclusion(
                Stream.of(
                                Verdict.OVER_BUDGET,
                                Verdict.SLOWER,
                                Verdict.EQUIVALENT,
                                Verdict.INCONCLUSIVE,
                                Verdict.NOT_SLOWER,
                                Verdict.FASTER)
                        .filter(reached::contains)
                        .findFirst()
                        .orElseThrow(),
                reasons);
    }

    private String shortfall(Headline speed) {
        List<Double> interval = speed.scoreInterval();
        String how = switch (speed.verdict()) {
            case SLOWER -> "is slower than";
            case EQUIVALENT -> "is no faster than";
            default ->
                "was not shown to be "
                        + (policy.require() == Policy.Requirement.FASTER
                                ? "faster than"
                                : "within " + Format.percent(policy.tolerance()) + " of");
        };
        return "The candidate " + how + " the reference " + speed.reference()
                + (interval == null ? "" : ": its score's 95% interval is " + Format.interval(interval))
                + ".";
    }

    public QualificationResult result() {
        return new QualificationWriter(this).write();
    }
}
