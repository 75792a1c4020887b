package dev.paceproof.load.workload;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals tiers in a seeded order. A known number is shared out exactly by weight; an open-ended run draws by weight. */
final class TierMix {

    private final double[] left;
    private final boolean counted;
    private final SplittableRandom random;

    TierMix(List<Double> tiers, @Nullable Integer total, long seed) {
        counted = total != null;
        left = total == null ? tiers.stream().mapToDouble(Double::doubleValue).toArray() : shares(tiers, total);
        random = new SplittableRandom(seed);
    }

    /** Largest remainders, except that a tier which would get none takes one from the tier that has most to spare. */
    private static double[] shares(List<Double> tiers, int total) {
        double weights = tiers.stream().mapToDouble(Double::doubleValue).sum();
        double[] due =
                tiers.stream().mapToDouble(tier -> total * tier / weights).toArray();
        int least = total >= tiers.size() ? 1 : 0;
        double[] shares = Arrays.stream(due)
                .map(share -> Math.max(least, Math.floor(share)))
                .toArray();
        Comparator<Integer> byShortfall = Comparator.comparingDouble(tier -> due[tier] - shares[tier]);
        List<Integer> all = IntStream.range(0, due.length).boxed().toList();
        for (long given = Math.round(Arrays.stream(shares).sum()); given != total; ) {
            if (given < total) {
                shares[Collections.max(all, byShortfall)]++;
                given++;
            } else {
                shares[
                        all.stream()
                                .filter(tier -> shares[tier] > least)
                                .min(byShortfall)
                                .orElseThrow()]--;
                given--;
            }
        }
        return shares;
    }

    /** The place of a tier's weight in the list. */
    int next() {
        double sum = 0;
        for (double share : left) {
            sum += share;
        }
        double draw = random.nextDouble() * sum;
        int tier = 0;
        while (tier < left.length - 1 && draw >= left[tier]) {
            draw -= left[tier++];
        }
        if (counted) {
            left[tier]--;
        }
        return tier;
    }
}
