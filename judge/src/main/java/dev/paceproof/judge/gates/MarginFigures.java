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
        List<double[]> answers =
                scores.stream().map(side).map(AnswerScore.Scored::margins).toList();
        double[] all = answers.stream().flatMapToDouble(Arrays::stream).toArray();
        if (all.length == 0) {
            return null;
        }
        int longest = answers.stream().mapToInt(margins -> margins.length).max().orElseThrow();
        int stretch = Math.ceilDiv(longest, MOST_STRETCHES);
        List<Double> byPosition = IntStream.iterate(0, from -> from < longest, from -> from + stretch)
                .mapToObj(from -> AnytimeInterval.mean(answers.stream()
                        .flatMapToDouble(
                                margins -> Arrays.stream(margins).skip(from).limit(stretch))
                        .toArray()))
                .toList();
        return new FidelityFigures.Margins(
                all.length,
                Arrays.stream(all).filter(margin -> margin > 0).count() / (double) all.length,
                AnytimeInterval.mean(all),
                Arrays.stream(all).max().orElseThrow(),
                stretch,
                byPosition);
    }
}
