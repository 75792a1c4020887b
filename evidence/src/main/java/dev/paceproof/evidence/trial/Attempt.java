package dev.paceproof.evidence.trial;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One try at a block. Blocks and attempts count from 1.
 *
 * @param closing null when the attempt was cut short
 * @param flakes the launches that failed and were tried again, oldest first and without their requests. They are not
 *     among the others
 * @param unrecordedStarts how many launches were stopped before they had a record
 */
public record Attempt(
        int block,
        int number,
        @Nullable BlockRecord closing,
        List<Launch> launches,
        List<Launch> flakes,
        int unrecordedStarts) {
    public Attempt(int block, int number, @Nullable BlockRecord closing, List<Launch> launches) {
        this(block, number, closing, launches, List.of());
    }

    public Attempt(int block, int number, @Nullable BlockRecord closing, List<Launch> launches, List<Launch> flakes) {
        this(block, number, closing, launches, flakes, 0);
    }

    /** Whether it was disturbed, so that its times do not count. */
    public boolean setAside() {
        return closing != null && closing.setAside();
    }

    public boolean closed() {
        return closing != null;
    }

    public Optional<Launch> launch(String side) {
        return launches.stream().filter(launch -> launch.side().equals(side)).findFirst();
    }
}
