package dev.paceproof.judge.speed;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Energy;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.LaunchPair;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The timing rule of judge 5: the times of {@link EqualWork}, {@link Goodput}, and energy and cost for the same work.
 *
 * <p>Both are a rate, watts or a price, multiplied by the load's time at equal work and divided by the baseline's
 * tokens. So a side that stops early or drops a request is charged as it is for time.
 */
public final class Efficiency {
    private static final double SECONDS_AN_HOUR = 3600;

    private Efficiency() {}

    public static Optional<PairTimes> times(LaunchPair pair, Policy.PrimaryMetric metric, TrialSpec spec) {
        return switch (metric) {
            case JOULES_PER_TOKEN -> watts(pair).flatMap(rates -> perToken(pair, rates));
            case COST_PER_MILLION_TOKENS -> prices(spec.sides()).flatMap(rates -> perToken(pair, rates));
            case GOODPUT -> Goodput.times(pair, spec.policy().ceilings());
            default -> EqualWork.times(pair, metric);
        };
    }

    /** What the energy of a pair includes, in words for a result. */
    public enum Covers {
        GPUS,
        GPUS_AND_PROCESSORS,
        PROCESSORS
    }

    /** Only a part that both sides measured counts, and the processors never stand in for a GPU. */
    public static Optional<Covers> covers(LaunchPair pair) {
        List<Energy> both = Stream.of(pair.baseline(), pair.candidate())
                .flatMap(launch -> energy(launch).stream())
                .toList();
        boolean processors = both.stream().allMatch(side -> side.cpuJoules() != null);
        if (both.size() < 2) {
            return Optional.empty();
        }
        if (both.stream().allMatch(side -> side.gpuJoules() != null)) {
            return Optional.of(processors ? Covers.GPUS_AND_PROCESSORS : Covers.GPUS);
        }
        return Optional.of(Covers.PROCESSORS)
                .filter(_ -> processors && both.stream().noneMatch(Energy::usesGpus));
    }

    private static Optional<Energy> energy(Launch launch) {
        return Optional.ofNullable(launch.record().telemetry()).map(Telemetry::energy);
    }

    private static Optional<PairTimes> watts(LaunchPair pair) {
        return covers(pair).map(parts -> new PairTimes(watts(pair.baseline(), parts), watts(pair.candidate(), parts)));
    }

    private static double watts(Launch launch, Covers parts) {
        Energy energy = energy(launch).orElseThrow();
        double joules = (parts == Covers.PROCESSORS ? 0 : requireNonNull(energy.gpuJoules()))
                + (parts == Covers.GPUS ? 0 : requireNonNull(energy.cpuJoules()));
        return joules
                * 1e6
                / requireNonNull(launch.record().phases().get(Phase.LOAD)).durationUs();
    }

    private static Optional<PairTimes> prices(List<Side> sides) {
        Double baseline = sides.getFirst().hosting().pricePerHour();
        Double candidate = sides.getLast().hosting().pricePerHour();
        return baseline == null || candidate == null
                ? Optional.empty()
                : Optional.of(new PairTimes(baseline * 1e6 / SECONDS_AN_HOUR, candidate * 1e6 / SECONDS_AN_HOUR));
    }

    private static Optional<PairTimes> perToken(LaunchPair pair, PairTimes perSecond) {
        long tokens = pair.baseline().requests(Phase.LOAD).stream()
                .filter(RequestRecord::completed)
                .mapToLong(RequestRecord::outputTokens)
                .sum();
        // Under a duration the faster side gets through more requests, and the time is shared among all of them.
        double share = pair.baseline().requests(Phase.LOAD).size()
                / (double) pair.candidate().requests(Phase.LOAD).size();
        return EqualWork.times(pair, Policy.PrimaryMetric.DURATION_S)
                .filter(_ -> tokens > 0 && perSecond.baseline() > 0 && perSecond.candidate() > 0)
                .map(seconds -> new PairTimes(
                        seconds.baseline() * perSecond.baseline() / tokens,
                        seconds.candidate() * share * perSecond.candidate() / tokens));
    }
}
