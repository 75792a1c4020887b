package dev.paceproof.load.dataset.table;

import java.util.List;

/** The rows of a file or a folder. They are read when they are asked for, so memory does not grow with the file. */
public interface Table {
    int MAX_SAMPLED_ROWS = 1 << 20;

    /**
     * Rows that are cheap to read together, in any order.
     *
     * @param slow whether much must be decoded to reach them
     */
    record Stretch(int from, int to, boolean slow) {}

    /** Such as "CSV". */
    String kind();

    /** What was guessed or left out of the file as a whole. */
    List<String> notes();

    /** Every row, with no index. */
    Entries inOrder();

    /** How many rows have a number. The first call may scan the file. */
    int count();

    /** Whether only some rows have one, since there are too many. */
    boolean thinned();

    /** The rows of these numbers, in this order. */
    Entries at(int[] numbers);

    default List<Stretch> stretches() {
        return List.of(new Stretch(0, count(), false));
    }
}
