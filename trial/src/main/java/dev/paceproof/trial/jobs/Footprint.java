package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.schedule.Slots;
import dev.paceproof.load.workload.LoadSample;
import dev.paceproof.trial.launch.LaunchCounts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Paceproof itself needs for a trial, beside the engines. The constants are held to real runs by {@code benchmarks/memory}.
 *
 * @param memoryBytes the heap that the fewest launches need, and the most
 * @param diskBytes likewise, of the evidence without the engines' logs
 */
public record Footprint(List<Long> memoryBytes, List<Long> diskBytes) {
    private static final long IDLE_BYTES = 40L << 20;

    /** A prompt in flight is held as text, as the request's bytes, and once more for the request that waits behind it. */
    private static final int BYTES_IN_FLIGHT_A_CHAR = 6;

    private static final int BYTES_IN_FLIGHT_A_TOKEN = 80;

    /** Each recorded request keeps its times, its counts and a summary in memory. */
    private static final int BYTES_KEPT_A_REQUEST = 700;

    private static final int DISK_BYTES_A_REQUEST = 450;
    private static final int DISK_BYTES_A_TOKEN = 26;
    private static final long DISK_BYTES_A_LAUNCH = 200_000;

    /** Nothing where the number of requests depends on the server's speed. */
    static Optional<Footprint> of(TrialSpec spec, LoadSample sample, int topUp, LaunchCounts launches) {
        Long timed = sample.requests();
        if (timed == null) {
            return Optional.empty();
        }
        int slots = new Slots(spec.workload().traffic()).expectedPeak();
        long requests = timed + requireNonNullElse(spec.workload().warmup(), slots);
        long topUps = 2L * topUp * spec.policy().fewestPairs();
        long inFlight = (long) (slots
                * (BYTES_IN_FLIGHT_A_CHAR * sample.promptChars() + BYTES_IN_FLIGHT_A_TOKEN * sample.outputTokens()));
        double onDisk = DISK_BYTES_A_REQUEST + sample.promptChars() + DISK_BYTES_A_TOKEN * sample.outputTokens();
        List<Integer> ends = List.of(launches.loaded(), launches.most());
        return Optional.of(new Footprint(
                ends.stream()
                        .map(count -> IDLE_BYTES + inFlight + BYTES_KEPT_A_REQUEST * (count * requests + topUps))
                        .toList(),
                ends.stream()
                        .map(count -> count * DISK_BYTES_A_LAUNCH + (long) (onDisk * (count * requests + topUps)))
                        .toList()));
    }

    /** Refuses a trial whose fewest launches do not fit, and warns of one whose most do not. */
    List<String> requireRoom(long heapBytes, long freeDiskBytes) {
        return Stream.of(
                        shortage(
                                memoryBytes,
                                heapBytes,
                                "of memory for Paceproof itself, which may use",
                                "Lower --concurrency or --requests, or allow it more with JDK_JAVA_OPTIONS=-Xmx"
                                        + Math.ceilDiv(memoryBytes.getLast(), 1L << 30) + "g."),
                        shortage(
                                diskBytes,
                                freeDiskBytes,
                                "of disk for its evidence, and there is room for",
                                "Lower --requests, free some space, or name another disk with --out."))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> shortage(List<Long> neededBytes, long limitBytes, String what, String fix) {
        String rest = " " + what + " " + Format.bytes(limitBytes) + ". " + fix;
        if (neededBytes.getFirst() > limitBytes) {
            throw new InputException("This trial needs about " + Format.bytes(neededBytes.getFirst()) + rest);
        }
        return Optional.of("If it takes all its launches, this trial needs about " + Format.bytes(neededBytes.getLast())
                        + rest)
                .filter(_ -> neededBytes.getLast() > limitBytes);
    }
}
