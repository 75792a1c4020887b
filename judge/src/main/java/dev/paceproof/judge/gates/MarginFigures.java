package dev.paceproof.judge.gates;

import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.FidelityFigures;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums up the margins of scored answers, for a reader. */
final class MarginFigures {
    private static final int MOST_STRETCHES = 32;

    private MarginFigures() {}

    /** The cap keeps one wild token from outweighing the rest of its answer. */
    static double cappedMean(AnswerScore.Scored answer) {
        double[] capped = Arrays.stream(answer.margins())
                .map(margin -> Math.min(1, margin))
                .toArray();
        return capped.length == 0 ? 0 : AnytimeInterval.mean(capped);
    }

    static FidelityFigures.@Nullable Margins of(
            List<AnswerScore> scores, Function<AnswerScore, AnswerScore.Scored> side) {
        List<AnswerScore.Scored> answers = scores.stream().map(side).toList();
        int longest = answers.stream()
                .mapToInt(answer -> answer.margins().length)
                .max()
                .orElse(0);
        if (longest == 0) {
            return null;
        }
        int stretch = Math.ceilDiv(longest, MOST_STRETCHES);
        double[] stretchSums = new double[Math.ceilDiv(longest, stretch)];
        int[] stretchCounts = new int[stretchSums.length];
        int count = 0;
        int positive = 0;
        double sum = 0;
        double max = Double.NEGATIVE_INFINITY;
        // One answer at a time, and in plain sums, whose order is part of the recorded figures.
        for (AnswerScore.Scored answer : answers) {
            double[] margins = answer.margins();
            for (int i = 0; i < margins.length; i++) {
                stretchSums[i / stretch] += margins[i];
                stretchCounts[i / stretch]++;
                positive += margins[i] > 0 ? 1 : 0;
                sum += margins[i];
                max = Math.max(max, margins[i]);
            }
            count += margins.length;
        }
        return new FidelityFigures.Margins(
                count,
                positive / (double) count,
                sum / count,
                max,
                stretch,
                IntStream.range(0, stretchSums.length)
                        .mapToObj(i -> stretchSums[i] / stretchCounts[i])
                        .toList());
    }
}
