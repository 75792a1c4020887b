package dev.paceproof.judge.qualification;

import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The candidate's pairs with one reference. */
record Speeds(String reference, Judgement judgement) {
    List<PairTimes> times() {
        return PairTimes.balanced(judgement.times());
    }

    List<LaunchPair> pairs() {
        return judgement.pairs().subList(0, times().size());
    }

    /** Zero before the second pair. */
    double logRatio() {
        return times().isEmpty() ? 0 : estimate().logRatio();
    }

    SpeedEstimate estimate() {
        return judgement.rules().stopping().estimate(times(), 1);
    }

    Optional<Verdict> verdict(boolean ended) {
        return judgement.rules().stopping().look(judgement.times(), judgement.policy(), ended);
    }

    /** Above zero where the candidate has more. Pairs that lack the figure on either side are left out. */
    static double[] excess(List<LaunchPair> pairs, Function<Launch, @Nullable Double> figure) {
        return pairs.stream()
                .flatMapToDouble(pair -> {
                    Double own = figure.apply(pair.candidate());
                    Double other = figure.apply(pair.baseline());
                    return own == null || other == null || own <= 0 || other <= 0
                            ? DoubleStream.empty()
                            : DoubleStream.of(StrictMath.log(own / other));
                })
                .toArray();
    }
}
