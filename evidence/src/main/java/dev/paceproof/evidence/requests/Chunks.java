package dev.paceproof.evidence.requests;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of one answer that carried text or tokens, as parallel arrays. Every client-side metric derives from
 * these.
 *
 * @param atUs when each arrived, in microseconds after the request was sent
 * @param tokens how many tokens each carried; they add up to the request's output tokens
 * @param chars how many UTF-16 units each added to its channel's text
 * @param channels a letter a chunk: {@link #CONTENT}, {@link #REASONING} or {@link #TOOL_CALL}
 * @param oddities null for an ordinary stream, and in the first release's evidence
 */
public record Chunks(
        long[] atUs,
        int[] tokens,
        int[] chars,
        String channels,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Oddities oddities) {
    /**
     * What makes the times of the chunks mean less than they seem to.
     *
     * @param buffered whether they were held back on the way and came together, so that the gaps are not the model's
     * @param unstreamedTokens reasoning that the server counted and did not send; it stands with the first chunk's tokens
     * @param reasoningChars how much of the visible text is reasoning between marks
     */
    public record Oddities(boolean buffered, int unstreamedTokens, int reasoningChars) {
        public static final Oddities NONE = new Oddities(false, 0, 0);
    }

    public Chunks(long[] atUs, int[] tokens, int[] chars, String channels) {
        this(atUs, tokens, chars, channels, null);
    }

    public Oddities odditiesOrNone() {
        return oddities == null ? Oddities.NONE : oddities;
    }

    public static final char CONTENT = 'c';
    public static final char REASONING = 'r';
    public static final char TOOL_CALL = 't';

    public static final Chunks NONE = new Chunks(new long[0], new int[0], new int[0], "");

    public int count() {
        return atUs.length;
    }
}
