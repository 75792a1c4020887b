package dev.paceproof.judge.repeats;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.HostLoad;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Disturbance;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the host alone whether a block was disturbed. It never reads a time that a side took, since dropping slow
 * launches would bias the score.
 *
 * <p>Steady work beside the trial slows both sides, and a repeat would meet it again. So a launch is disturbed only by
 * more than is usual: the median of that side's earlier launches, or for its first, the quietest launch of any other
 * side. Going by the same side allows for an engine that leaves its neighbours more of the CPU than its rival does.
 */
public final class Disturbances {
    private static final double LEAST_CORES = 0.25;
    private static final double LEAST_SHARE_OF_CORES = 0.1;

    /** A busy host also varies more. */
    private static final double LEAST_SHARE_OF_USUAL = 0.5;

    /** In a very short load, the start of any program would otherwise count. */
    private static final double LEAST_CPU_MS = 250;

    private static final double LEAST_PAUSED_SHARE = 0.01;

    private final TrialEvidence earlier;
    private final List<Launch> block;

    private Disturbances(TrialEvidence earlier, List<Launch> block) {
        this.earlier = earlier;
        this.block = block;
    }

    /** A block's closing record, with what disturbed its launches and whether it is set aside for that. */
    public static BlockRecord mark(BlockRecord closing, List<Launch> block, TrialEvidence earlier, RuleSet rules) {
        Policy policy = earlier.spec().policy();
        if (!rules.asks(Procedure.REPEATS_AFTER_DISTURBANCES) || policy.untimed()) {
            return closing;
        }
        Disturbances judged = new Disturbances(earlier, block);
        List<Disturbance> found = block.stream()
                .flatMap(launch -> host(launch).stream().flatMap(host -> judged.of(launch.side(), host)))
                .toList();
        // Pauses are counted apart, so that a busy host cannot use up the repeat that a pause surely needs.
        long repeated = earlier.closedBlocks().stream()
                .filter(other -> other.setAside() && paused(other.disturbances()) == paused(found))
                .count();
        return closing.disturbedBy(
                found,
                !found.isEmpty()
                        && repeated < requireNonNullElse(policy.maxRepeats(), Policy.USUAL_REPEATS)
                        && block.stream().filter(LaunchPair::sound).count()
                                >= Math.min(2, closing.order().size()));
    }

    private static boolean paused(List<Disturbance> found) {
        return found.stream().anyMatch(each -> each.cause() == Disturbance.Cause.PAUSE);
    }

    private Stream<Disturbance> of(String side, HostLoad host) {
        return Stream.of(pause(side, host), cpu(side, host), gpu(side, host)).flatMap(Optional::stream);
    }

    /** A side that runs with the user's rights can stop Paceproof, so a pause is never known to be unrelated. */
    private static Optional<Disturbance> pause(String side, HostLoad host) {
        return host.pausedMs() > LEAST_PAUSED_SHARE * host.timedMs()
                ? Optional.of(new Disturbance(side, Disturbance.Cause.PAUSE, host.pausedMs() / 1000.0, 0, false))
                : Optional.empty();
    }

    private Optional<Disturbance> cpu(String side, HostLoad host) {
        Optional<Level> all = level(side, host, each -> each.others().cores());
        if (all.isEmpty()) {
            return Optional.empty();
        }
        double margin = Math.max(
                Math.max(
                                LEAST_CORES,
                                LEAST_SHARE_OF_CORES * earlier.header().host().cores())
                        + LEAST_SHARE_OF_USUAL * all.get().usual(),
                LEAST_CPU_MS / host.timedMs());
        if (all.get().excess() <= margin) {
            return Optional.empty();
        }
        boolean unrelated = level(side, host, each -> each.unrelated().cores())
                .filter(known -> known.excess() > margin)
                .isPresent();
        return Optional.of(level(side, host, HostLoad::stolenCores)
                .filter(stolen -> stolen.excess() > all.get().excess() / 2)
                .map(stolen -> stolen.as(side, Disturbance.Cause.STEAL_TIME, unrelated))
                .orElse(all.get().as(side, Disturbance.Cause.OTHER_PROCESSES, unrelated)));
    }

    private Optional<Disturbance> gpu(String side, HostLoad host) {
        boolean unrelated = level(side, host, each -> each.unrelated().gpuUsers())
                .filter(known -> known.excess() > 0)
                .isPresent();
        return level(side, host, each -> each.others().gpuUsers())
                .filter(users -> users.excess() > 0)
                .map(users -> users.as(side, Disturbance.Cause.GPU_USERS, unrelated));
    }

    private record Level(double amount, double usual) {
        double excess() {
            return amount - usual;
        }

        Disturbance as(String side, Disturbance.Cause cause, boolean unrelated) {
            return new Disturbance(side, cause, amount, usual, unrelated);
        }
    }

    /** Nothing where the figure was not measured, or there is no launch to hold it against. */
    private Optional<Level> level(String side, HostLoad host, Function<HostLoad, @Nullable Number> figure) {
        Number amount = figure.apply(host);
        if (amount == null) {
            return Optional.empty();
        }
        List<Double> own = sorted(earlier.launches(side).stream().flatMap(launch -> host(launch).stream()), figure);
        if (!own.isEmpty()) {
            return Optional.of(new Level(amount.doubleValue(), own.get((own.size() - 1) / 2)));
        }
        // A figure that includes one server's own work says nothing of another's.
        Stream<HostLoad> others = Stream.concat(
                        earlier.attempts().stream().flatMap(attempt -> attempt.launches().stream()), block.stream())
                .filter(launch -> !launch.side().equals(side))
                .flatMap(launch -> host(launch).stream())
                .filter(other -> !host.includesServer() && !other.includesServer());
        return sorted(others, figure).stream().findFirst().map(usual -> new Level(amount.doubleValue(), usual));
    }

    private static List<Double> sorted(Stream<HostLoad> hosts, Function<HostLoad, @Nullable Number> figure) {
        return hosts.flatMap(host -> Stream.ofNullable(figure.apply(host)))
                .map(Number::doubleValue)
                .sorted()
                .toList();
    }

    private static Optional<HostLoad> host(Launch launch) {
        return Optional.ofNullable(launch.record().telemetry()).map(Telemetry::host);
    }
}
