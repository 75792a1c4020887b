package dev.paceproof.judge.bench;

import dev.paceproof.evidence.requests.RequestRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * When output tokens arrived, in a bounded number of equal slices of time. They start at 10 ms, and are merged in pairs
 * whenever the run outgrows them.
 */
public final class TokenTimeline {
    private static final int SLICES = 1 << 16;

    private long[] tokens = new long[SLICES];
    private long sliceUs = 10_000;
    private int used;

    /** Counts a completed request's tokens, each at the time of the chunk that carried it. */
    public void add(RequestRecord request, long offsetUs) {
        long[] atUs = request.chunks().atUs();
        int[] counts = request.chunks().tokens();
        long sentUs = offsetUs + request.sentUs();
        int slice = 0;
        long sliceEndUs = Long.MIN_VALUE;
        for (int i = 0; i < atUs.length; i++) {
            long nowUs = Math.max(0, sentUs + atUs[i]);
            if (nowUs >= sliceEndUs) {
                slice = sliceAt(nowUs);
                sliceEndUs = (slice + 1) * sliceUs;
            }
            tokens[slice] += counts[i];
        }
    }

    private int sliceAt(long nowUs) {
        while (nowUs / sliceUs >= SLICES) {
            long[] merged = new long[SLICES];
            for (int i = 0; i < used; i++) {
                merged[i / 2] += tokens[i];
            }
            tokens = merged;
            used = (used + 1) / 2;
            sliceUs *= 2;
        }
        int slice = (int) (nowUs / sliceUs);
        used = Math.max(used, slice + 1);
        return slice;
    }

    /** The highest rate over a sliding window of a second, or of the fewest slices that cover one. */
    double peakPerS() {
        int window = (int) Math.ceilDiv(1_000_000L, sliceUs);
        long inWindow = 0;
        long most = 0;
        for (int i = 0; i < used; i++) {
            inWindow += tokens[i] - (i >= window ? tokens[i - window] : 0);
            most = Math.max(most, inWindow);
        }
        return most * 1e6 / (window * sliceUs);
    }

    public record Stretch(double middleS, double tokensPerS) {}

    /** The rate in at most this many stretches of equal length; the last may be shorter. */
    public List<Stretch> stretches(int most) {
        int width = Math.max(1, Math.ceilDiv(used, most));
        List<Stretch> stretches = new ArrayList<>();
        for (int from = 0; from < used; from += width) {
            int to = Math.min(from + width, used);
            long sum = Arrays.stream(tokens, from, to).sum();
            stretches.add(new Stretch((from + to) * sliceUs / 2e6, sum * 1e6 / ((to - from) * sliceUs)));
        }
        return stretches;
    }
}
