package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Hashes;
import java.util.LinkedHashSet;

/** Remembers the most recent prompts in blocks of 16 tokens, as vLLM does. */
final class PrefixCache {
    /**
     * What the cache held of a prompt.
     *
     * @param repeated whether this very prompt came before
     */
    record Lookup(int tokens, boolean repeated) {
        static final Lookup MISS = new Lookup(0, false);
    }

    private static final int BLOCK_TOKENS = 16;
    private static final int MOST_BLOCKS = 1 << 18;

    private final LinkedHashSet<Long> blocks = new LinkedHashSet<>();
    private final LinkedHashSet<Long> prompts = new LinkedHashSet<>();

    /** Adds a prompt and says how much of it was there. The last token is always computed. */
    synchronized Lookup add(int[] prompt, String salt) {
        long hash = Hashes.of(salt);
        int cached = 0;
        for (int length = 1; length <= prompt.length; length++) {
            hash = Hashes.extend(hash, prompt[length - 1]);
            if (length % BLOCK_TOKENS == 0) {
                if (blocks.contains(hash) && cached == length - BLOCK_TOKENS && length < prompt.length) {
                    cached = length;
                }
                blocks.addLast(hash);
            }
        }
        while (blocks.size() > MOST_BLOCKS) {
            blocks.removeFirst();
        }
        boolean repeated = !prompts.add(hash);
        if (prompts.size() > MOST_BLOCKS) {
            prompts.removeFirst();
        }
        return new Lookup(cached, repeated);
    }
}
