package dev.paceproof.evidence.spec;

import java.util.Objects;

/**
 * How a timed load is cut into slices, so that two sides can take turns at it.
 *
 * <p>A slice runs until its last answer has ended, so the batch empties between two. To keep the load what it was, a slice
 * holds whole <i>waves</i>, each of which fills every slot once. Requests of one shape run in waves anyway, so one wave will
 * do. Others end at different times, and need more before the emptying is a small part of a slice.
 */
public sealed interface Slicing {
    /** The load stays in one piece. The reason completes "The load is not sliced, because". */
    record Whole(String reason) implements Slicing {}

    /** An even number of slices, which differ by a wave at most. The last also takes what is left over. */
    record Counted(int slots, int waves, int slices) implements Slicing {
        private static final int FEWEST_WANTED = 4;

        /** A change of turn takes milliseconds, or a second for a container. */
        private static final int MOST = 32;

        @Override
        public long conversations(int slice) {
            return slice >= slices - 1
                    ? Long.MAX_VALUE
                    : slots * ((slice + 1L) * waves / slices - (long) slice * waves / slices);
        }
    }

    /** For a load that a duration or a file ends. The slices grow, so that a fast server does not get thousands. */
    record Open(int slots, int waves) implements Slicing {
        private static final int SLICES_OF_ONE_SIZE = 16;

        @Override
        public long conversations(int slice) {
            return ((long) slots * waves) << Math.min(slice / SLICES_OF_ONE_SIZE, 30);
        }
    }

    /** How many a slice begins, at the most. A conversation's later turns stay in its slice. Slices count from 0. */
    default long conversations(int slice) {
        return Long.MAX_VALUE;
    }

    static Slicing of(Workload workload) {
        Traffic traffic = workload.traffic();
        Prompts prompts = workload.prompts();
        if (traffic.scheduled()) {
            return new Whole("its requests arrive on a schedule, and a queue would be lost between slices");
        }
        if (traffic.rampToConcurrency() != null) {
            return new Whole("its concurrency is not fixed");
        }
        int slots = Objects.requireNonNullElse(traffic.concurrency(), 1);
        int wavesWanted = slots == 1 ? 1 : 4;
        Integer requests = traffic.requests();
        if (requests == null) {
            return new Open(slots, wavesWanted);
        }
        boolean oneShape = prompts.dataset() == null
                && prompts.tiers().size() == 1
                && prompts.lengthSpread() == 0
                && workload.request().fixedLength();
        int fewestWaves = slots == 1 || oneShape ? 1 : 2;
        int waves = requests / prompts.turns() / slots;
        if (waves < 2 * fewestWaves) {
            return new Whole("two slices that each fill the batch take " + 2L * fewestWaves * slots * prompts.turns()
                    + " requests, and it has " + requests);
        }
        if (traffic.durationMs() != null) {
            return new Open(slots, Math.clamp(waves / Counted.FEWEST_WANTED, fewestWaves, wavesWanted));
        }
        int slices =
                Math.clamp(waves / wavesWanted, Math.min(Counted.FEWEST_WANTED, waves / fewestWaves), Counted.MOST);
        return new Counted(slots, waves, slices / 2 * 2);
    }
}
