package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ranks by letting an engine continue greedily from an answer's prefix, and restarting it wherever the two part. */
public final class Stepping {
    /** Tokens generated past a parting are wasted, so the stride grows only while the two agree. */
    private static final int LONGEST_STRIDE = 256;

    /** A token that the engine chose. The list is empty where it gave none, as for a drafted token. */
    public record Step(int id, List<Ranking.Entry> listed) {}

    @FunctionalInterface
    public interface Engine {
        /** At least one step after the first {@code prefixLength} tokens. */
        List<Step> continueFrom(int prefixLength, int count) throws IOException, InterruptedException;
    }

    private Stepping() {}

    public static List<Ranking> rank(int[] tokens, int from, int shortestStride, boolean distributions, Engine engine)
            throws IOException, InterruptedException {
        List<Ranking> rankings = new ArrayList<>();
        int stride = shortestStride;
        while (from + rankings.size() < tokens.length) {
            int start = from + rankings.size();
            int count = Math.min(stride, tokens.length - start);
            List<Step> steps = engine.continueFrom(start, count);
            if (steps.isEmpty()) {
                throw new IOException("a continuation came with no tokens");
            }
            boolean agreed = true;
            for (int i = 0; i < Math.min(count, steps.size()) && agreed; i++) {
                Step step = steps.get(i);
                agreed = step.id() == tokens[start + i];
                if (!step.listed().isEmpty()) {
                    rankings.add(Ranking.of(step.listed().stream(), tokens[start + i]));
                } else if (i == 0 || (agreed && !distributions)) {
                    rankings.add(Ranking.AGREED);
                } else {
                    // The first token of a request has a list where a later one lacks it.
                    rankings.addAll(rank(Arrays.copyOf(tokens, start + i + 1), start + i, 1, distributions, engine));
                }
            }
            stride = agreed ? Math.min(2 * stride, LONGEST_STRIDE) : shortestStride;
        }
        return rankings;
    }
}
