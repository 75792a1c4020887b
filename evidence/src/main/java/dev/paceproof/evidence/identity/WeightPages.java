package dev.paceproof.evidence.identity;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.StartState;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * How a side's weights were prepared, and how much of them was in the page cache just before its launch.
 *
 * @param mode what was asked for
 * @param files by path
 * @param trouble why the pages of some file could not be evicted or counted
 */
public record WeightPages(
        StartState.Weights mode,
        double preparationSeconds,
        SortedMap<String, Pages> files,
        @Nullable String trouble) {
    /** A file's header may be read back at once by whatever watches the disk. */
    private static final double SLACK_SHARE = 0.05;

    /** The count is null where the kernel does not give a true one. */
    public record Pages(long bytes, long pages, @Nullable Long residentPages) {}

    /** The state that was found, whatever was asked for. */
    public StartState.Weights observed() {
        long pages = files.values().stream().mapToLong(Pages::pages).sum();
        if (pages == 0 || files.values().stream().anyMatch(file -> file.residentPages() == null)) {
            return StartState.Weights.UNKNOWN;
        }
        double share = files.values().stream()
                        .mapToLong(file -> requireNonNull(file.residentPages()))
                        .sum()
                / (double) pages;
        return share <= SLACK_SHARE
                ? StartState.Weights.COLD
                : share >= 1 - SLACK_SHARE ? StartState.Weights.WARM : StartState.Weights.PARTIAL;
    }
}
