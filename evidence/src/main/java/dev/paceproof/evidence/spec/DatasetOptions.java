package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How the user has asked for a dataset to be read and sent. What is null is found from the data.
 *
 * @param columns the key or column that holds each part of a row, where it has no usual name
 * @param where only rows that have these values are used; {@code A..B} is a range of numbers
 * @param split of a folder's files, only those that are named for it
 * @param sessions whether rows with the same session id are turns of one conversation
 * @param turnsGiven whether the workload's turns limit a session, which is otherwise replayed whole
 * @param thinkTimeScale multiplies the pause before each later turn
 * @param prefixCache whether the engine's prefix cache stays usable
 * @param shuffle by default rows of text are shuffled, and rows of lengths are not
 * @param rows how many rows end a load that has no number of requests and no duration
 * @param overridden the request fields that the workload sets, in place of a row's own
 * @param holdLength whether even a row with its own request fields is held to its full length
 * @param embedImages whether an image on this host is sent as data, and not as its path
 */
public record DatasetOptions(
        SortedMap<String, String> columns,
        SortedMap<String, String> where,
        @Nullable String split,
        @Nullable String subset,
        @Nullable TimestampUnit timeUnit,
        @Nullable Integer blockTokens,
        @Nullable Boolean sessions,
        boolean turnsGiven,
        double thinkTimeScale,
        @Nullable Boolean prefixCache,
        @Nullable Boolean shuffle,
        @Nullable Integer rows,
        @Nullable Tiering tiering,
        SortedSet<String> overridden,
        boolean holdLength,
        boolean embedImages) {

    public static final DatasetOptions NONE = new DatasetOptions(
            new TreeMap<>(),
            new TreeMap<>(),
            null,
            null,
            null,
            null,
            null,
            false,
            1,
            null,
            null,
            null,
            null,
            new TreeSet<>(),
            false,
            false);

    /** The parts of a row that {@link #columns} can name. */
    public static final List<String> PARTS = List.of(
            "prompt",
            "system",
            "context",
            "messages",
            "turns",
            "tools",
            "answer",
            "input_tokens",
            "output_tokens",
            "hash_ids",
            "timestamp",
            "session_id",
            "delay",
            "temperature");

    public enum TimestampUnit {
        S(1000, "seconds"),
        MS(1, "milliseconds"),
        US(1e-3, "microseconds"),
        NS(1e-6, "nanoseconds");

        private final double ms;
        private final String words;

        TimestampUnit(double ms, String words) {
            this.ms = ms;
            this.words = words;
        }

        public double ms() {
            return ms;
        }

        public String words() {
            return words;
        }
    }

    /**
     * How rows are sorted into tiers.
     *
     * @param by {@link #LENGTH}, or a column
     * @param names by length, each tier's longest prompt; empty for every value that the column has
     * @param weights empty for equal ones
     */
    public record Tiering(
            String by,
            List<String> names,
            List<Double> weights,
            @Nullable Integer rowsPerTier) {
        public static final String LENGTH = "length";

        public boolean byLength() {
            return by.equals(LENGTH);
        }
    }
}
