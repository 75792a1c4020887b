package dev.paceproof.load.run;

import java.util.ArrayDeque;

/** When each free slot became free, oldest first: the earliest that a waiting request could have left. */
final class FreeSlots {
    /** From here on, a limit is taken as no limit. */
    private static final int UNLIMITED = 1 << 20;

    private final ArrayDeque<Long> sinceUs = new ArrayDeque<>();
    private int total;

    void growTo(int slots, long nowUs) {
        if (slots >= UNLIMITED && total < UNLIMITED) {
            sinceUs.clear();
            sinceUs.add(nowUs);
            total = UNLIMITED;
        }
        for (; total < Math.min(slots, UNLIMITED); total++) {
            sinceUs.add(nowUs);
        }
    }

    boolean any() {
        return !sinceUs.isEmpty();
    }

    long oldestUs() {
        return sinceUs.getFirst();
    }

    void take() {
        if (total < UNLIMITED) {
            sinceUs.removeFirst();
        }
    }

    void release(long nowUs) {
        if (total < UNLIMITED) {
            sinceUs.add(nowUs);
        }
    }
}
