package dev.paceproof.report.trial;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Part;
import org.jspecify.annotations.Nullable;

/** How a figure changed from the baseline's, as a cell that is marked where it got worse. */
public enum Change {
    LOWER_IS_BETTER,
    HIGHER_IS_BETTER,
    NEITHER_IS_BETTER;

    /** Less than this is usually noise, and marking it would hide the rest. */
    private static final double LEAST_MARKED = 0.05;

    public String cell(@Nullable Double baseline, @Nullable Double candidate) {
        if (baseline == null || candidate == null || (baseline == 0 && candidate != 0)) {
            return Format.ABSENT;
        }
        double change = baseline == 0 ? 0 : candidate / baseline - 1;
        boolean worse = this != NEITHER_IS_BETTER && (this == LOWER_IS_BETTER ? change : -change) >= LEAST_MARKED;
        return signed(change) + (worse ? Part.Table.WORSE : "");
    }

    /** Both figures and the change, for a table that has no room for three columns. */
    public String fromTo(@Nullable Double baseline, @Nullable Double candidate) {
        return Format.number(baseline) + " → " + Format.number(candidate)
                + (baseline == null || candidate == null ? "" : ", " + cell(baseline, candidate));
    }

    /** The candidate's figure and its change, under a row that has the baseline's. */
    public String after(@Nullable Double baseline, @Nullable Double candidate) {
        return Format.number(candidate)
                + (baseline == null || candidate == null ? "" : ", " + cell(baseline, candidate));
    }

    public static String signed(double change) {
        String percent = Format.percent(change);
        return change > 0 && !percent.equals("0%") ? "+" + percent : percent;
    }
}
