package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.qualification.Headline;
import dev.paceproof.judge.speed.PairTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the candidate's speed against one reference. */
final class Headlines {
    private Headlines() {}

    static Headline of(Speeds speeds) {
        boolean timed = !speeds.times().isEmpty();
        return new Headline(
                speeds.reference(),
                speeds.verdict(true).orElseThrow(),
                timed ? PairTimes.score(speeds.logRatio()) : null,
                speeds.estimate().scoreInterval(),
                timed ? StrictMath.exp(speeds.logRatio()) : null,
                speeds.times().size(),
                speeds.judgement().rules().stopping().speeds(speeds.times()).orElse(null),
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
