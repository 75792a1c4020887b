package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.gates.CoverageOutcome.AwaitsScores;
import dev.paceproof.judge.gates.CoverageOutcome.Broken;
import dev.paceproof.judge.gates.CoverageOutcome.Held;
import dev.paceproof.judge.gates.CoverageOutcome.LeftOut;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Holds answers that should be the greedy ones to the baseline's best tokens, by the best means that the baseline has:
 * its scores, or else the margins where the answers part, or else their text.
 */
final class CoverageMargins {
    private static final double ROUNDING_ALLOWANCE = 0.01;

    private static final double CLEAR_MISSES_ALLOWED = 0.01;

    /** The budget is a mean over the workload, and quantizing harms some text more than other. */
    private static final double LOSSY_BUDGETS = 1.5;

    /** A baseline whose own tokens lie this far from its best ones, on average, is no measure of anything. */
    private static final double MOST_OWN_MARGIN = 0.25;

    /** Scoring a long prompt is dear, so by default it is spared where the answers part at a near-tie. */
    private static final int ALWAYS_SCORED_PROMPT_TOKENS = 2500;

    private static final double PLAIN_NEAR_TIE = 0.3;
    private static final int FAR_PARTINGS_THAT_FAIL = 2;

    /** Honest answers part at their first token at most one time in six, so this many in a row once in 46,000. */
    private static final int FIRST_TOKEN_PARTINGS_THAT_FAIL = 6;

    private static final int FEWEST_TOKENS = 16;

    private final Comparison sides;
    private final MarginTolerance tolerance;
    private final boolean scores;
    private final double cap;
    private final double usualOwnMargin;
    private final double usualOwnMisses;

    /** The plain answers are the greedy ones in English, whose scores show how far the baseline agrees with itself. */
    CoverageMargins(Comparison sides, List<AnswerPair> plain) {
        this.sides = sides;
        tolerance = MarginTolerance.of(sides.evidence());
        scores = sides.policy().fidelity() != Policy.Fidelity.EXACT
                && sides.sample().method() != ScoringMethod.TEXT;
        cap = 1 + 10 * sides.policy().lossyBudget();
        usualOwnMargin = Math.min(0.05, ownMargin(plain));
        usualOwnMisses = ownMisses(plain);
    }

    static boolean needsScore(TrialSpec spec, AnswerPair pair) {
        return !pair.identical()
                && (spec.checks().coverage() == Checks.Coverage.FULL
                        || requireNonNullElse(pair.baseline().inputTokens(), 0) <= ALWAYS_SCORED_PROMPT_TOKENS
                        || CoverageParting.of(pair)
                                .filter(parting -> parting.margin()
                                        <= PLAIN_NEAR_TIE + 5 * spec.policy().lossyBudget())
                                .isEmpty());
    }

    boolean scores() {
        return scores;
    }

    /** The outcome is the given one where the answers hold. */
    CoverageOutcome judge(List<AnswerPair> pairs, Held held) {
        if (pairs.stream().mapToInt(pair -> pair.baseline().outputTokens()).sum() < FEWEST_TOKENS) {
            return new LeftOut("the baseline's answers were too short to show anything");
        }
        List<AnswerPair> empty = pairs.stream()
                .filter(pair -> pair.candidate().output().isBlank()
                        && pair.baseline().output().strip().length() > FEWEST_TOKENS)
                .toList();
        if (empty.size() >= Math.min(pairs.size(), 3)) {
            return new Broken("its answers are empty", empty.getFirst());
        }
        if (Math.max(ownMargin(pairs), listedOwnMargin(pairs)) > MOST_OWN_MARGIN) {
            return new LeftOut("the baseline does not itself choose its likeliest tokens there");
        }
        return scores ? byScores(pairs, held) : byPartings(pairs, held);
    }

    private CoverageOutcome byScores(List<AnswerPair> pairs, Held held) {
        TrialSpec spec = sides.evidence().spec();
        if (pairs.stream()
                .anyMatch(pair ->
                        needsScore(spec, pair) && sides.sample().score(pair).isEmpty())) {
            return new AwaitsScores();
        }
        double allowed = ROUNDING_ALLOWANCE
                + 2 * Math.max(usualOwnMargin, ownMargin(pairs))
                + LOSSY_BUDGETS * sides.policy().lossyBudget();
        List<double[]> margins = pairs.stream().map(this::margins).toList();
        OptionalInt excess = MarginRun.firstExcess(margins, allowed, cap);
        if (excess.isEmpty() && sides.policy().lossyBudget() == 0) {
            excess = MarginRun.firstExcessOfMisses(
                    margins, CLEAR_MISSES_ALLOWED + 2 * Math.max(usualOwnMisses, ownMisses(pairs)));
        }
        if (excess.isEmpty()) {
            return held;
        }
        AnswerPair example = pairs.get(excess.getAsInt());
        Integer promptTokens = example.baseline().inputTokens();
        return new Broken(
                "its tokens are far from the baseline's likeliest ones, by a mean margin of "
                        + Format.number(AnytimeInterval.mean(margins.get(excess.getAsInt())))
                        + (promptTokens == null
                                ? " in one answer"
                                : " after a prompt of " + Format.counted(promptTokens, "token"))
                        + ", where " + Format.number(allowed) + " is allowed",
                example);
    }

    /** A token that the baseline wrote too says nothing against the candidate, whatever its score. */
    private double[] margins(AnswerPair pair) {
        AnswerScore score = sides.sample().score(pair).orElse(null);
        if (score == null) {
            return CoverageParting.of(pair)
                    .map(CoverageParting::margins)
                    .orElseGet(() -> new double
                            [Math.min(
                                    pair.baseline().outputTokens(),
                                    pair.baseline().maxTokens())]);
        }
        double[] margins = score.candidate().margins().clone();
        int mismatch = Arrays.mismatch(margins, score.baseline().margins());
        Arrays.fill(margins, 0, mismatch < 0 ? margins.length : mismatch, 0);
        return margins;
    }

    private double ownMargin(List<AnswerPair> pairs) {
        return mean(pairs.stream()
                .flatMap(pair -> sides.sample().score(pair).stream())
                .flatMapToDouble(score -> Arrays.stream(score.baseline().margins())));
    }

    private double ownMisses(List<AnswerPair> pairs) {
        return mean(pairs.stream()
                .flatMap(pair -> sides.sample().score(pair).stream())
                .flatMapToDouble(score -> Arrays.stream(score.baseline().margins()))
                .map(margin -> margin > MarginRun.CLEAR_MISS ? 1 : 0));
    }

    /** The baseline's own margin from its answers' lists, for a baseline that may pass over a cut. */
    private double listedOwnMargin(List<AnswerPair> pairs) {
        double penalty = sides.evidence()
                .traits(Side.BASELINE)
                .map(Traits::repeatPenaltyAllowance)
                .orElse(0.0);
        return mean(pairs.stream()
                .flatMap(pair -> Stream.ofNullable(pair.baseline().choices()).flatMap(List::stream))
                .filter(choice -> !choice.top().isEmpty())
                .filter(choice -> !choice.top().getFirst().text().isEmpty()
                        && !CoverageParting.isMark(choice.top().getFirst().text()))
                .mapToDouble(choice -> Math.max(0, choice.top().getFirst().logprob() - choice.logprob() - penalty)));
    }

    private static double mean(DoubleStream margins) {
        double[] capped = margins.map(margin -> Math.min(1, margin)).toArray();
        return capped.length == 0 ? 0 : AnytimeInterval.mean(capped);
    }

    private CoverageOutcome byPartings(List<AnswerPair> pairs, Held held) {
        Optional<CoverageOutcome> far = farPartings(pairs);
        if (far.isPresent()) {
            return far.get();
        }
        boolean steady = sides.checks().canaries().stream()
                .anyMatch(canary -> CanaryGate.baselineIsSteady(sides.evidence(), canary.id()));
        boolean byText = steady && sides.policy().fidelity() != Policy.Fidelity.LOSSY;
        int run = 0;
        for (AnswerPair pair : pairs) {
            run = pair.partsAtFirstToken() && CoverageParting.of(pair).isEmpty() ? run + 1 : 0;
            if (byText && run == FIRST_TOKEN_PARTINGS_THAT_FAIL) {
                return new Broken(run + " answers in a row diverge from the baseline's at their first token", pair);
            }
        }
        boolean compared = pairs.stream()
                .allMatch(pair -> pair.identical() || CoverageParting.of(pair).isPresent());
        return compared || (byText && pairs.size() >= FIRST_TOKEN_PARTINGS_THAT_FAIL)
                ? held
                : new LeftOut(
                        "the answers differ, and the baseline gives no log-probabilities to tell whether rounding explains that");
    }

    /** Under {@code exact} one parting that is no near-tie fails. Otherwise it takes two that rounding never causes. */
    Optional<CoverageOutcome> farPartings(List<AnswerPair> pairs) {
        boolean exact = sides.policy().fidelity() == Policy.Fidelity.EXACT;
        double most = exact ? tolerance.nearTie() : tolerance.large();
        List<AnswerPair> far = pairs.stream()
                .filter(pair -> CoverageParting.of(pair)
                        .filter(parting -> parting.margin() > most)
                        .isPresent())
                .toList();
        return far.size() < (exact ? 1 : FAR_PARTINGS_THAT_FAIL)
                ? Optional.empty()
                : Optional.of(new Broken(
                        "in " + far.size() + " of " + Format.counted(pairs.size(), "answer")
                                + " it diverges from the baseline by a margin above " + Format.number(most),
                        far.getFirst()));
    }
}
