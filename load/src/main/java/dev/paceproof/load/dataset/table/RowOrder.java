package dev.paceproof.load.dataset.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Draws the order of a table's rows from a seed.
 *
 * <p>A row of a Parquet file costs a whole page to read, and one of a shard an open file. So a table of more than {@value #AT_ONCE}
 * stretches is shuffled in two steps: its stretches first, and then the rows of each {@value #AT_ONCE} together.
 */
public final class RowOrder {
    public static final int AT_ONCE = 8;

    private RowOrder() {}

    /** At most {@link Table#MAX_SAMPLED_ROWS}. */
    public static int[] of(List<Table.Stretch> stretches, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Table.Stretch> order = stretches.size() <= AT_ONCE ? stretches : slowOnesInTheMiddle(stretches, random);
        IntStream.Builder rows = IntStream.builder();
        long count = 0;
        for (int from = 0; from < order.size() && count < Table.MAX_SAMPLED_ROWS; from += AT_ONCE) {
            int[] window = order.subList(from, Math.min(order.size(), from + AT_ONCE)).stream()
                    .flatMapToInt(stretch -> IntStream.range(stretch.from(), stretch.to()))
                    .toArray();
            Arrays.stream(shuffled(window, random)).forEach(rows);
            count += window.length;
        }
        return rows.build().limit(Table.MAX_SAMPLED_ROWS).toArray();
    }

    /** The timed requests take rows from the start of the order, and the warm-up from its end. */
    private static List<Table.Stretch> slowOnesInTheMiddle(List<Table.Stretch> stretches, SplittableRandom random) {
        Map<Boolean, List<Table.Stretch>> bySpeed = Arrays.stream(
                        shuffled(IntStream.range(0, stretches.size()).toArray(), random))
                .mapToObj(stretches::get)
                .collect(Collectors.partitioningBy(Table.Stretch::slow));
        List<Table.Stretch> order = new ArrayList<>(requireNonNull(bySpeed.get(false)));
        order.addAll(Math.max(order.size() - 2 * AT_ONCE, order.size() / 2), requireNonNull(bySpeed.get(true)));
        return order;
    }

    public static int[] shuffled(int[] values, SplittableRandom random) {
        int[] order = new int[values.length];
        for (int i = 0; i < order.length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = values[i];
        }
        return order;
    }
}
