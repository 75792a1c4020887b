package dev.paceproof.judge.stats;

import java.util.List;
import java.util.OptionalDouble;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The mean of values that come in groups, such as the tokens of answers. The values of one group are not independent, so
 * the interval is that of a ratio of two sums over the groups.
 */
public final class PooledMean {
    public record Group(double sum, int count) {}

    private final List<Group> groups;

    /** Empty groups are left out. */
    public PooledMean(List<Group> groups) {
        this.groups = groups.stream().filter(group -> group.count() > 0).toList();
    }

    public long count() {
        return groups.stream().mapToLong(Group::count).sum();
    }

    /** Not a number when there are no values. */
    public double mean() {
        double sum = 0;
        for (Group group : groups) {
            sum += group.sum();
        }
        return sum / count();
    }

    /** Half the width of the 95% interval; nothing with fewer than two groups. */
    public OptionalDouble halfWidth() {
        int n = groups.size();
        if (n < 2) {
            return OptionalDouble.empty();
        }
        double mean = mean();
        double squares = 0;
        for (Group group : groups) {
            squares += StrictMath.pow(group.sum() - mean * group.count(), 2);
        }
        // Rounded, so that a later version of the library recomputes the same figure.
        double t = Math.round(1000 * TDistribution.of(n - 1).inverseCumulativeProbability(0.975)) / 1000.0;
        return OptionalDouble.of(t * Math.sqrt(squares * n / (n - 1)) / count());
    }
}
