package dev.paceproof.load.dataset;

import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.load.dataset.row.Turn;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds how many tokens a trace's block ids each stand for, from how many of them its rows have. */
final class BlockSizes {
    private static final int LARGEST = 8192;

    /** The powers of two by which every row's ids cover its length, with or without its last part of a block. */
    private final NavigableSet<Integer> fitting = IntStream.iterate(1, size -> size <= LARGEST, size -> 2 * size)
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));

    /** With larger blocks, some row would have ids beyond its end. */
    private int most = LARGEST;

    private boolean any;

    void add(Turn.Length row) {
        int ids = row.blockIds().length;
        if (ids > 0) {
            any = true;
            fitting.removeIf(size -> ids != Math.ceilDiv(row.tokens(), size) && ids != row.tokens() / size);
            most = ids == 1 ? most : Math.min(most, Math.max(1, (row.tokens() - 1) / (ids - 1)));
        }
    }

    boolean any() {
        return any;
    }

    /** Mooncake's own size stands wherever it can be right. */
    int find() {
        if (!any || fitting.contains(DatasetFacts.USUAL_BLOCK_TOKENS)) {
            return DatasetFacts.USUAL_BLOCK_TOKENS;
        }
        Integer fits = fitting.floor(DatasetFacts.USUAL_BLOCK_TOKENS);
        return fits != null ? fits : Math.min(DatasetFacts.USUAL_BLOCK_TOKENS, Integer.highestOneBit(most));
    }

    Optional<String> doubt() {
        return !any || fitting.contains(DatasetFacts.USUAL_BLOCK_TOKENS) || fitting.equals(Set.of(find()))
                ? Optional.empty()
                : Optional.of(
                        "The rows' hash_ids do not show how many tokens a block has, so %d was assumed. Give the size with --block-tokens."
                                .formatted(find()));
    }
}
