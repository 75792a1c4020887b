package dev.paceproof.judge.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.SecondChances;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.PairResult;
import dev.paceproof.judge.verdict.SuiteFigures;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a verdict into words. */
public final class Sentences {
    private final Judgement judgement;
    private final Policy policy;
    private final @Nullable PairResult last;
    private final OptionalInt morePairs;

    Sentences(Judgement judgement, @Nullable PairResult last, OptionalInt morePairs) {
        this.judgement = judgement;
        this.policy = judgement.policy;
        this.last = last;
        this.morePairs = morePairs;
    }

    String summary() {
        if (judgement.step() != Judgement.Step.STOP) {
            return "The trial is unfinished after " + Format.counted(judgement.times.size(), "pair")
                    + "; `paceproof resume` continues it.";
        }
        return switch (judgement.verdict()) {
            case INVALID ->
                judgement.reasons.getFirst().code() == Code.NO_EFFECT
                        ? judgement.reasons.getFirst().sentence() + " No verdict on speed is given."
                        : "The trial cannot be trusted: " + firstReason();
            case INCORRECT -> "The candidate is incorrect: " + aboutIt();
            case OVER_BUDGET ->
                "The candidate is correct but over budget" + proviso() + ": " + aboutIt() + judgement.scope();
            case FASTER -> correctAnd("faster");
            case NOT_SLOWER -> correctAnd("not slower by more than " + Format.percent(policy.tolerance()));
            case CORRECT -> "The candidate is correct, and was not timed" + proviso() + "." + judgement.scope();
            case SCREENED -> firstLook();
            case SLOWER -> correctAnd("slower");
            case EQUIVALENT -> correctAnd("as fast as the baseline, within " + Format.percent(policy.tolerance()));
            case INCONCLUSIVE ->
                "The budget ended after " + Format.counted(judgement.times.size(), "pair") + " without a decision"
                        + (morePairs.isPresent()
                                ? "; about " + morePairs.getAsInt() + " more would probably settle it"
                                : "")
                        + proviso() + ".";
        };
    }

    List<Finding> reasons() {
        List<Finding> reasons = new ArrayList<>(judgement.reasons);
        List<Double> interval = last == null ? null : last.runningInterval();
        String gain = Format.percent(policy.minGain());
        String tolerance = Format.percent(policy.tolerance());
        String where = switch (judgement.verdict()) {
            case FASTER -> "lies above the minimum gain of " + gain;
            case NOT_SLOWER -> "lies above -" + tolerance;
            case SLOWER -> "lies below -" + (policy.require() == Policy.Requirement.NOT_SLOWER ? tolerance : gain);
            case EQUIVALENT -> "lies inside ±" + tolerance;
            case INCONCLUSIVE -> "is too wide to decide";
            case INVALID, INCORRECT, OVER_BUDGET, CORRECT, SCREENED -> "";
        };
        int fewest = SecondChances.fewestPairs(judgement.times, policy);
        if (interval != null
                && judgement.verdict() == Verdict.INCONCLUSIVE
                && judgement.times.size() < fewest
                && judgement.rules.asks(Procedure.LAUNCHES_DESCRIBED)) {
            reasons.add(new Finding(Code.TOO_FEW_PAIRS, "No verdict is given on fewer than " + fewest + " pairs."));
        } else if (!where.isEmpty() && !policy.untimed()) {
            reasons.add(
                    interval == null
                            ? new Finding(
                                    Code.TOO_FEW_PAIRS,
                                    "The score's interval is unbounded with fewer than " + Policy.FEWEST_PAIRS
                                            + " pairs.")
                            : new Finding(
                                    Code.ofSpeed(judgement.verdict()),
                                    "The score's 95% interval, " + Format.interval(interval) + ", " + where + "."));
        }
        return reasons;
    }

    private String firstLook() {
        double score = requireNonNull(last).runningScore();
        return "A first look, and no proof: it found no wrong answer, and in one launch the candidate took "
                + Format.percent(Math.abs(score)) + (score >= 0 ? " less " : " more ")
                + policy.primaryMetric().resource()
                + (judgement.brokenCeilings().isPresent() ? " and broke a ceiling" : "") + ".";
    }

    private String correctAnd(String speed) {
        double score = requireNonNull(last).runningScore();
        return "The candidate is correct and " + speed + ": it takes " + Format.percent(Math.abs(score))
                + (score >= 0 ? " less " : " more ") + policy.primaryMetric().resource() + ", which is "
                + Format.times(1 / (1 - score)) + " " + policy.primaryMetric().merit()
                + proviso() + "." + judgement.scope();
    }

    /** A check that did not run is never passed over in silence. */
    private String proviso() {
        return inBrackets(provisos(judgement));
    }

    static List<String> provisos(Judgement judgement) {
        List<String> parts = notRun(judgement.gatesThatApply());
        if (judgement.sample.method() == ScoringMethod.TEXT && judgement.policy.fidelity() != Policy.Fidelity.EXACT) {
            parts.add("fidelity was checked on text alone");
        }
        if (LaunchCaveats.speeds(judgement).filter(LaunchSpeeds::likeWithLike).isPresent()) {
            parts.add("launches were compared with those of like speed");
        }
        return parts;
    }

    public static String inBrackets(List<String> parts) {
        return parts.isEmpty() ? "" : " (" + String.join("; ", parts) + ")";
    }

    public static List<String> notRun(Map<String, Gate> gates) {
        List<String> parts = new ArrayList<>();
        gates.forEach((name, gate) -> {
            SuiteFigures suite = gate.suite();
            if (gate.status() == CheckOutcome.Status.NOT_RUN) {
                boolean onlyReported = gate.canary() != null
                        || (suite != null && suite.notRunIds().size() < suite.total());
                parts.add(
                        name.equals(GateNames.CEILINGS)
                                ? "a ceiling is not established"
                                : name + (onlyReported ? " was not judged" : " was not run"));
            } else if (suite != null && !suite.notRunIds().isEmpty()) {
                parts.add(Format.counted(suite.notRunIds().size(), name + " task") + " could not run");
            }
        });
        return parts;
    }

    private String firstReason() {
        return asClause(judgement.reasons.getFirst().sentence());
    }

    /** A gate's reason, as it reads after a colon. */
    public static String asClause(String reason) {
        return Pattern.compile("^(?:[^\\s:]+: )?(?:(The|An?|Only|It|No)\\b)?")
                .matcher(reason)
                .replaceFirst(
                        start -> start.group(1) == null ? "" : start.group(1).toLowerCase(Locale.ROOT));
    }

    /** The first reason, in a sentence that has already named the candidate. */
    private String aboutIt() {
        return firstReason().replaceFirst("^the candidate's ", "its ").replaceFirst("^the candidate ", "it ");
    }
}
