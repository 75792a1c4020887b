package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/**
 * Closes an attempt at a block. An attempt without one was cut short, and only its failures count.
 *
 * @param paired false for a last launch of the baseline that only scores
 * @param order the sides as they were to be launched
 * @param elapsedMs the run's working time when the block closed; time spent stopped is left out
 * @param setAside whether it was disturbed, and another block takes its place. Its answers and failures count, and its
 *     times do not, so it is not {@code paired}
 */
public record BlockRecord(
        boolean paired,
        List<String> order,
        long durationMs,
        long elapsedMs,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Disturbance> disturbances,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean setAside) {
    public BlockRecord(boolean paired, List<String> order, long durationMs, long elapsedMs) {
        this(paired, order, durationMs, elapsedMs, List.of(), false);
    }

    public BlockRecord disturbedBy(List<Disturbance> found, boolean repeated) {
        return new BlockRecord(paired && !repeated, order, durationMs, elapsedMs, found, repeated);
    }
}
