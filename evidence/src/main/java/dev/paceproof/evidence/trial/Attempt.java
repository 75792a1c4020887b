package dev.paceproof.evidence.trial;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One try at a block. Blocks and attempts count from 1.
 *
 * @param closing null when the attempt was cut short
 */
public record Attempt(int block, int number, @Nullable BlockRecord closing, List<Launch> launches) {
    public boolean closed() {
        return closing != null;
    }

    public Optional<Launch> launch(String side) {
        return launches.stream().filter(launch -> launch.side().equals(side)).findFirst();
    }
}
