package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.gates.FirstAnswerGate;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.verdict.Gate;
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
 * Judges a qualification by the rules of {@link Judgement#VERSION}, and says what it should do next: pairs, their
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

    record Conclusion(Verdict verdict, List<String> reasons) {}

    final TrialEvidence evidence;
    final Qualification plan;
    final List<Speeds> references;
    final Speeds best;

    /** The candidate against the reference that output is held to. */
    final Judgement held;

    final Artifact measured;
    final Optional<FinalSmoke> smoke;
    final SortedMap<Target, TargetCheck> targets;

    private final Policy policy;
    private final List<String> invalid = new ArrayList<>();
    private final List<String> incorrect = new ArrayList<>();

    public QualificationJudgement(TrialEvidence evidence) {
        this.evidence = evidence;
        plan = evidence.spec().plan(Qualification.class);
        policy = evidence.spec().policy();
        references = plan.references().stream()
                .map(name -> new Speeds(name, Judgement.of(new TwoSides(evidence, name, Side.CANDIDATE).compared())))
                .toList();
        held = references.getFirst().judgement();
        best = Collections.min(references, Comparator.comparingDouble(Speeds::logRatio));
        measured = Artifact.of(
                evidence.spec().side(Side.CANDIDATE),
                requireNonNull(evidence.identity().sides().get(Side.CANDIDATE)).files());
        smoke = FinalSmoke.of(evidence, measured);
        targets = new TargetChecks(evidence, best, held).all();
        findFaults();
    }

    private void findFaults() {
        for (Speeds speeds : references) {
            // A candidate that is already incorrect must not void its trial against another reference.
            speeds.judgement().invalid().stream()
                    .filter(reason -> held.failed().isEmpty() || !reason.contains("could not be measured"))
                    .map(reason -> naming(speeds.reference(), reason))
                    .filter(reason -> !invalid.contains(reason))
                    .forEach(invalid::add);
        }
        held.failed().forEach(reason -> incorrect.add(naming(plan.references().getFirst(), reason)));
        for (Side side : evidence.spec().sides()) {
            evidence.launches(side.name()).stream()
                    .filter(launch -> launch.isFor(Purpose.PAIR) || launch.isFor(Purpose.STARTUP))
                    .forEach(this::examine);
        }
        FirstAnswerGate.fault(
                        new TwoSides(evidence, plan.references().getFirst(), Side.CANDIDATE).checked(Purpose.STARTUP))
                .ifPresent(gate -> incorrect.add(naming(plan.references().getFirst(), gate.summary())));
        smoke.ifPresent(last -> last.summaries(Gate::hasFailed)
                .forEach(reason -> incorrect.add(naming(plan.references().getFirst(), reason))));
    }

    private void examine(Launch launch) {
        boolean candidate = launch.side().equals(Side.CANDIDATE);
        String who = candidate ? "The candidate" : "The reference " + launch.side();
        Observation seen = launch.record().observation();
        Failure failure = launch.record().failure();
        if (failure != null && seen != null && launch.isFor(Purpose.STARTUP)) {
            (candidate ? incorrect : invalid)
                    .add(who + " " + failure.message() + ", in a start with "
                            + seen.asked().words() + ".");
        }
        String changed = who + "'s files changed while it was being measured. Keep them still, and qualify again.";
        if (seen != null
                && !seen.files()
                        .equals(requireNonNull(evidence.identity().sides().get(launch.side()))
                                .files())
                && !invalid.contains(changed)) {
            invalid.add(changed);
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
        return Headline.of(best);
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
        String shipped = FinalSmoke.side(evidence.spec());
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
        boolean movedOn =
                evidence.ending() != null || !evidence.closed(Purpose.STARTUP).isEmpty() || smoke.isPresent();
        if (movedOn || pairs >= policy.maxPairs()) {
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
                        || !targets(TargetCheck.Status.UNDECIDED).isEmpty());
    }

    private List<String> targets(TargetCheck.Status status) {
        return targets.values().stream()
                .filter(check -> check.status() == status)
                .map(TargetCheck::summary)
                .toList();
    }

    private List<String> overBudget() {
        return Stream.of(
                        targets(TargetCheck.Status.FAILED).stream(),
                        held
                                .brokenCeilings()
                                .map(broken -> naming(plan.references().getFirst(), broken))
                                .stream(),
                        smoke
                                .filter(last -> plan.sameArtifact() && !last.sameAsMeasured())
                                .map(FinalSmoke::note)
                                .stream())
                .flatMap(Function.identity())
                .toList();
    }

    Conclusion conclusion() {
        if (!invalid.isEmpty() || !incorrect.isEmpty()) {
            return invalid.isEmpty()
                    ? new Conclusion(Verdict.INCORRECT, incorrect)
                    : new Conclusion(Verdict.INVALID, invalid);
        }
        Ending ending = evidence.ending();
        if (ending == null) {
            return new Conclusion(Verdict.INCONCLUSIVE, List.of("It is unfinished; `paceproof resume` continues it."));
        }
        if (evidence.outOfTime() && (!afterPairs().stops() || smoke.isEmpty())) {
            return new Conclusion(Verdict.INCONCLUSIVE, List.of(ending.message()));
        }
        List<String> missing = Stream.of(
                        held.missing(),
                        smoke.map(last -> last.summaries(gate -> !gate.hasPassed()))
                                .orElse(List.of()),
                        held.missing().isEmpty() ? targets(TargetCheck.Status.NOT_RUN) : List.<String>of())
                .flatMap(List::stream)
                .toList();
        if (!missing.isEmpty()) {
            return new Conclusion(Verdict.INVALID, missing);
        }
        return onSpeed();
    }

    private Conclusion onSpeed() {
        List<Headline> all = references.stream().map(Headline::of).toList();
        List<String> unmet = all.stream()
                .filter(each -> each.verdict().exitStatus() != 0)
                .map(this::shortfall)
                .toList();
        List<String> undecided = targets(TargetCheck.Status.UNDECIDED);
        List<String> reasons =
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
