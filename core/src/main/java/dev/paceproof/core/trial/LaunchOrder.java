package dev.paceproof.core.trial;

import dev.paceproof.core.spec.Side;
import dev.paceproof.core.stats.Seeds;
import java.util.List;

/** Who goes first: a drawn order, then its mirror, so that steady drift cancels over each two pairs. */
public final class LaunchOrder {
    private LaunchOrder() {}

    /** Pairs count from 0. */
    public static List<String> of(long runSeed, int pair) {
        boolean baselineFirst = (Seeds.derive(runSeed, "order", pair / 2) & 1) == pair % 2;
        return baselineFirst ? List.of(Side.BASELINE, Side.CANDIDATE) : List.of(Side.CANDIDATE, Side.BASELINE);
    }
}
