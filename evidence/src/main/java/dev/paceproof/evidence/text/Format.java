package dev.paceproof.evidence.text;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The same figure looks the same in every sentence, table and chart, in any locale. */
public final class Format {
    /** Stands for what was not measured. */
    public static final String ABSENT = "–";

    private Format() {}

    /** Three significant digits, or all the whole ones. */
    public static String number(@Nullable Double value) {
        if (value == null) {
            return ABSENT;
        }
        double size = Math.abs(value);
        if (size >= 100 || size == 0) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        return String.format(
                Locale.ROOT, size >= 10 ? "%.1f" : size >= 1 ? "%.2f" : size >= 0.01 ? "%.3f" : "%.4f", value);
    }

    public static String count(@Nullable Long value) {
        return value == null ? ABSENT : String.format(Locale.ROOT, "%,d", value);
    }

    /** Such as "1 pair" or "6 pairs". */
    public static String counted(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", share * 100)
                .replace("-0.0%", "0.0%")
                .replace(".0%", "%");
    }

    /** Two shares, low end first. */
    public static String interval(@Nullable List<Double> ends) {
        return ends == null ? ABSENT : percent(ends.getFirst()) + " to " + percent(ends.getLast());
    }

    public static String times(double factor) {
        return String.format(Locale.ROOT, "%.2f×", factor);
    }

    public static String bytes(@Nullable Long bytes) {
        if (bytes == null) {
            return ABSENT;
        }
        return bytes >= 1L << 30 ? number(bytes / 0x1p30) + " GiB" : number(bytes / 0x1p20) + " MiB";
    }

    public static String duration(long ms) {
        long seconds = Math.round(ms / 1000.0);
        if (ms < 1000) {
            return ms + " ms";
        }
        if (ms < 10_000) {
            return String.format(Locale.ROOT, "%.1f s", ms / 1000.0);
        }
        if (seconds < 60) {
            return seconds + " s";
        }
        if (seconds > 0 && seconds % 86_400 == 0) {
            return counted(seconds / 86_400, "day");
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }

    /** The start of a text, cut between characters. */
    public static String shortened(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit) + "…";
    }

    /** In quotes, on one line, so that its spaces and line breaks can be seen. */
    public static String quoted(String text) {
        return '"'
                + shortened(text, 200).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
                + '"';
    }
}
