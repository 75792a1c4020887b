package dev.paceproof.report.trial;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideNames;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The sentences of a first screen that several jobs share. */
public final class Overviews {
    public static final String NOT_JUDGED = "Nothing was shown to be correct.";
    public static final String RESUME = "Continue it with `paceproof resume`.";

    private static final int MOST_UNTESTED = 4;

    private Overviews() {}

    /** Two sides under their usual names, by their commits or by what differs between them, and the load. */
    public static String compared(TrialEvidence two) {
        Side baseline = two.spec().side(Side.BASELINE);
        Side candidate = two.spec().side(Side.CANDIDATE);
        return "The candidate (" + side(two, candidate, baseline) + ") against the baseline ("
                + side(two, baseline, candidate) + "), on " + load(two.spec().workload()) + ".";
    }

    private static String side(TrialEvidence evidence, Side own, Side other) {
        String flags = SideNames.apart(own, other);
        Revision commit = evidence.identity().commits().get(own.name());
        return commit == null
                ? (flags.isEmpty()
                        ? (SideNames.apart(other, own).isEmpty() ? "the same command" : "without that")
                        : flags)
                : "commit " + commit.words() + (flags.isEmpty() ? "" : ", " + flags);
    }

    public static String load(Workload workload) {
        return WorkloadWords.prompts(workload.prompts())
                        .replaceFirst("^/.*/", "")
                        .replaceFirst("^(\\w+)-\\p{XDigit}{12}[.]jsonl", "the $1 preset")
                + ", " + WorkloadWords.traffic(workload.traffic());
    }

    /** For a side that is not known to be wrong. */
    public static String covers(Map<String, Gate> gates, @Nullable List<Untested> untested) {
        List<String> shown = gates.values().stream()
                .filter(Gate::hasPassed)
                .flatMap(gate -> gate.covers().stream())
                .distinct()
                .toList();
        List<String> left = requireNonNullElse(untested, List.<Untested>of()).stream()
                .map(each -> each.code().words())
                .distinct()
                .filter(words -> !shown.contains(words + " under load"))
                .toList();
        long passed = gates.values().stream().filter(Gate::hasPassed).count();
        return (passed == 0
                        ? NOT_JUDGED
                        : Format.counted(passed, "check") + " passed."
                                + (shown.isEmpty() ? "" : " That covers " + String.join(", ", shown) + "."))
                + (left.isEmpty()
                        ? ""
                        : " Not tested: " + String.join(", ", left.subList(0, Math.min(MOST_UNTESTED, left.size())))
                                + (left.size() > MOST_UNTESTED
                                        ? ", and " + (left.size() - MOST_UNTESTED) + " more that the report lists."
                                        : "."));
    }

    public static String covers(Verdict verdict, Map<String, Gate> gates, @Nullable List<Untested> untested) {
        return switch (verdict) {
            case INCORRECT ->
                "It failed: "
                        + gates.entrySet().stream()
                                .filter(gate -> gate.getValue().hasFailed())
                                .map(gate -> GateParts.title(gate.getKey()))
                                .collect(Collectors.joining(", "))
                        + ".";
            case INVALID -> NOT_JUDGED;
            case INCONCLUSIVE, SCREENED -> "No fault was found so far. " + covers(gates, untested);
            case OVER_BUDGET, FASTER, NOT_SLOWER, SLOWER, EQUIVALENT, CORRECT -> covers(gates, untested);
        };
    }

    public static String speed(Judgement judgement, CompareResult result) {
        if (result.verdict() == Verdict.INCORRECT || result.verdict() == Verdict.INVALID) {
            return "It does not count.";
        }
        return result.speedup() == null
                ? ""
                : Format.times(result.speedup())
                        + (result.scoreInterval() == null
                                ? ", with too few pairs for an interval. "
                                : ", with a 95% interval of " + TrialParts.speeds(result.scoreInterval()) + ". ")
                        + Optional.ofNullable(result.breakdown())
                                .or(judgement::breakdown)
                                .map(StageParts::sentence)
                                .orElse("");
    }

    public static String next(Verdict verdict, boolean finished) {
        return !finished
                ? RESUME
                : switch (verdict) {
                    case FASTER, NOT_SLOWER -> "Keep the change, if what was checked is what you serve.";
                    case CORRECT -> "To learn whether it is faster too, run it again without --no-timing.";
                    case SLOWER -> "Leave the change out, or try it on the workload that it is meant for.";
                    case EQUIVALENT ->
                        "It gains nothing on this workload. To ask only that it is no slower, use --require not-slower.";
                    case OVER_BUDGET -> "Bring the candidate within the ceiling, or raise the ceiling.";
                    case INCORRECT ->
                        "Do not ship it. Reproduce the failure as the report shows, fix it, and run this again.";
                    case INCONCLUSIVE -> "Give it more pairs with `paceproof resume`.";
                    case SCREENED -> "To prove it, continue with `paceproof resume`.";
                    case INVALID -> "Fix the cause, and then continue with `paceproof resume` or start again.";
                };
    }

    /** The few words of its own that a report needs. */
    public static Part terms() {
        return new Part.Notes(
                "terms",
                Page.Tone.NEUTRAL,
                List.of(
                        "A side is the baseline or the candidate. A pair is one fresh launch of each on the same prompts, and a block is the launches that ran together, numbered in the evidence. The score is the share of the baseline's time that is saved."));
    }

    public static Part screenTerms() {
        return new Part.Notes(
                "terms",
                Page.Tone.NEUTRAL,
                List.of(
                        "A screen is one launch that gives a rough figure. A pair is one fresh launch of each of two sides on the same prompts, and only pairs prove a gain. The score is the share of the baseline's time that is saved."));
    }
}
