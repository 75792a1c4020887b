package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The candidate's speed against one reference.
 *
 * @param verdict on speed alone
 */
public record Headline(
        String reference,
        Verdict verdict,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int pairs,
        @Nullable Double referenceOutputTokensPerS,
        @Nullable Double candidateOutputTokensPerS) {
    static Headline of(Speeds speeds) {
        boolean timed = !speeds.times().isEmpty();
        return new Headline(
                speeds.reference(),
                speeds.verdict(true).orElseThrow(),
                timed ? PairTimes.score(speeds.logRatio()) : null,
                AnytimeInterval.of(PairTimes.logRatios(speeds.times()))
                        .map(PairTimes::scores)
                        .orElse(null),
                timed ? StrictMath.exp(speeds.logRatio()) : null,
                speeds.times().size(),
                outputTokensPerS(
                        speeds.pairs().stream().map(LaunchPair::baseline).toList()),
                outputTokensPerS(
                        speeds.pairs().stream().map(LaunchPair::candidate).toList()));
    }

    static @Nullable Double outputTokensPerS(List<Launch> launches) {
        long durationUs = launches.stream()
                .mapToLong(launch ->
                        requireNonNull(launch.record().phases().get(Phase.LOAD)).durationUs())
                .sum();
        return durationUs == 0
                ? null
                : launches.stream()
                                .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                                .mapToLong(RequestRecord::outputTokens)
                                .sum()
                        * 1e6
                        / durationUs;
    }
}
