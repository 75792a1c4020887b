package dev.paceproof.load.run;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that a phase's answers hold beyond what their requests could honestly produce. Each answer has a size limit
 * of its own, but many that stay just under it would still fill the heap, and running out of memory is Paceproof's
 * failure. This limit comes first, and is the server's.
 */
final class Surplus {
    private static final long MAX_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final long SPARE_BYTES = 256 << 10;
    /** A server may echo the prompt's token ids. */
    private static final long BYTES_PER_REQUEST_BYTE = 32;

    private static final long BYTES_PER_TOKEN = 1024;
    private static final long BYTES_PER_TOKEN_WITH_CHOICES = 16 << 10;

    private final AtomicLong bytes = new AtomicLong();

    /** Several times what an honest answer holds, so that one adds nothing. */
    static long allowanceBytes(int requestBytes, int maxTokens, boolean withChoices) {
        return SPARE_BYTES
                + BYTES_PER_REQUEST_BYTE * requestBytes
                + (withChoices ? BYTES_PER_TOKEN_WITH_CHOICES : BYTES_PER_TOKEN) * maxTokens;
    }

    /** False once the limit is passed. */
    boolean add(long moreBytes) {
        return bytes.addAndGet(moreBytes) <= MAX_BYTES;
    }

    void release(long heldBytes) {
        bytes.addAndGet(-heldBytes);
    }
}
