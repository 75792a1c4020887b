package dev.paceproof.judge.sampler;

import dev.paceproof.evidence.trial.ChoiceStatistics;
import dev.paceproof.judge.verdict.SamplerFigures.Measure;

/** One side's statistics, summed over its answers. */
public final class ChoiceTotals {
    private static final int FEWEST_WILD_TOKENS = 8;

    private static final class Sums {
        private double excess;
        private double tokenSquares;
        private double answerSquares;
        private double timesLength;
    }

    private final Sums surprise = new Sums();
    private final Sums best = new Sums();
    private final Sums tail = new Sums();
    private final Sums filtered = new Sums();
    private final Sums repeated = new Sums();
    private long tokens;
    private double lengthSquares;
    private int wildAnswers;

    public void add(ChoiceStatistics answer) {
        tokens += answer.tokens();
        lengthSquares += (double) answer.tokens() * answer.tokens();
        wildAnswers += wild(answer) ? 1 : 0;
        add(Measure.SURPRISE, answer.surprise(), answer.tokens());
        add(Measure.BEST, answer.best(), answer.tokens());
        add(Measure.TAIL, answer.tail(), answer.tokens());
        add(Measure.FILTERED, answer.filtered(), answer.tokens());
        add(Measure.REPEATED, answer.repeated(), answer.tokens());
    }

    private void add(Measure measure, ChoiceStatistics.Excess excess, int length) {
        Sums of = of(measure);
        of.excess += excess.sum();
        of.tokenSquares += excess.sumOfSquares();
        of.answerSquares += excess.sum() * excess.sum();
        of.timesLength += excess.sum() * length;
    }

    /** Whether far more of an answer's tokens lie in the tail than sampling explains. */
    public static boolean wild(ChoiceStatistics answer) {
        return answer.tail().sum() >= Math.max(FEWEST_WILD_TOKENS, answer.tokens() / 3.0);
    }

    public long tokens() {
        return tokens;
    }

    int wildAnswers() {
        return wildAnswers;
    }

    double mean(Measure measure) {
        return of(measure).excess / tokens;
    }

    /** The larger of two estimates: one takes tokens to be independent, and one only answers, whose tokens may stray together. */
    double varianceOfMean(Measure measure) {
        Sums of = of(measure);
        double mean = mean(measure);
        double byToken = of.tokenSquares - mean * of.excess;
        double byAnswer = of.answerSquares - 2 * mean * of.timesLength + mean * mean * lengthSquares;
        return Math.max(0, Math.max(byToken, byAnswer)) / tokens / tokens;
    }

    private Sums of(Measure measure) {
        return switch (measure) {
            case SURPRISE -> surprise;
            case BEST -> best;
            case TAIL -> tail;
            case FILTERED -> filtered;
            case REPEATED -> repeated;
        };
    }
}
