package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The speeds into which two sides' launches fell, where there was more than one.
 *
 * @param likeWithLike whether the score compares launches of like speed. If not, it is that of all launches
 * @param scoreOfAllLaunches with every launch counted as it was measured
 * @param baseline fastest first, as is {@code candidate}; a side that kept to one speed has one entry
 */
public record LaunchSpeeds(
        Pattern pattern, boolean likeWithLike, double scoreOfAllLaunches, List<Speed> baseline, List<Speed> candidate) {

    public enum Pattern {
        /** The slow launches are alike. */
        TWO_SPEEDS,
        /** They are few, or differ among themselves. */
        STALLS
    }

    /** The time is the geometric mean of the primary metric over these launches. */
    public record Speed(double time, int launches) {}

    public int slowLaunchesOfBaseline() {
        return baseline.stream().skip(1).mapToInt(Speed::launches).sum();
    }

    public int slowLaunchesOfCandidate() {
        return candidate.stream().skip(1).mapToInt(Speed::launches).sum();
    }

    public String sentences(Policy.PrimaryMetric metric) {
        String unit = metric.unit();
        return (pattern == Pattern.TWO_SPEEDS ? "The launches fell into two speeds" : "Some launches stalled")
                + ": the baseline took " + words(baseline, unit) + "; the candidate took " + words(candidate, unit)
                + ". "
                + (likeWithLike
                        ? "The score compares like with like. Over all launches it would be "
                                + Format.percent(scoreOfAllLaunches) + "."
                        : "The score counts every launch.");
    }

    private static String words(List<Speed> speeds, String unit) {
        return speeds.stream()
                .map(speed -> Format.number(speed.time) + unit + " in " + Format.counted(speed.launches, "launch"))
                .collect(Collectors.joining(" and "));
    }
}
