package dev.paceproof.evidence.requests;

/**
 * The chunks of one answer that carried text or tokens, as parallel arrays. Every client-side metric derives from
 * these.
 *
 * @param atUs when each arrived, in microseconds after the request was sent
 * @param tokens how many tokens each carried; they add up to the request's output tokens
 * @param chars how many UTF-16 units each added to its channel's text
 * @param channels a letter a chunk: {@link #CONTENT}, {@link #REASONING} or {@link #TOOL_CALL}
 */
public record Chunks(long[] atUs, int[] tokens, int[] chars, String channels) {
    public static final char CONTENT = 'c';
    public static final char REASONING = 'r';
    public static final char TOOL_CALL = 't';

    public static final Chunks NONE = new Chunks(new long[0], new int[0], new int[0], "");

    public int count() {
        return atUs.length;
    }
}
