package dev.paceproof.judge.speed;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Who goes first: an order, then its mirror, so that steady drift cancels over each two pairs. */
public final class LaunchOrder {
    private LaunchOrder() {}

    /** Pairs count from 0. */
    public static List<String> of(long runSeed, int pair) {
        boolean baselineFirst = (Seeds.derive(runSeed, "order", pair / 2) & 1) == pair % 2;
        return baselineFirst ? List.of(Side.BASELINE, Side.CANDIDATE) : List.of(Side.CANDIDATE, Side.BASELINE);
    }

    /**
     * The order of a block of any size. Each row of a drawn Latin square is followed by its mirror, so that every side
     * goes before the baseline as often as after it. A side that joins late therefore waits for the next row.
     *
     * @param earlier the orders of the paired blocks so far
     */
    public static List<String> after(long runSeed, List<List<String>> earlier, List<String> sides) {
        return after(runSeed, earlier, sides, 0);
    }

    /** Baseline, candidate, candidate, baseline. Pairs count from 0. */
    public static List<String> baselineLast(int pair) {
        return pair % 2 == 0 ? List.of(Side.BASELINE, Side.CANDIDATE) : List.of(Side.CANDIDATE, Side.BASELINE);
    }

    /** As {@link #after}, but the first of the sides opens every row, and so closes its mirror. */
    public static List<String> baselineLast(long runSeed, List<List<String>> earlier, List<String> sides) {
        return after(runSeed, earlier, sides, 1);
    }

    /** So many of the first sides keep their places in a row. */
    private static List<String> after(long runSeed, List<List<String>> earlier, List<String> sides, int fixed) {
        int rows = 0;
        List<String> unmirrored = List.of();
        for (List<String> order : earlier) {
            boolean mirror = unmirrored.containsAll(order);
            rows += mirror ? 0 : 1;
            unmirrored = mirror ? List.of() : order;
        }
        List<String> mirror =
                unmirrored.reversed().stream().filter(sides::contains).toList();
        if (mirror.size() > 1) {
            return mirror;
        }
        List<String> row = new ArrayList<>(sides);
        List<String> drawn = row.subList(fixed, row.size());
        drawn.sort(Comparator.comparingLong(side -> Seeds.derive(runSeed, "order " + side)));
        Collections.rotate(drawn, -rows);
        return List.copyOf(row);
    }
}
