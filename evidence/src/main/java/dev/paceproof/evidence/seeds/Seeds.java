package dev.paceproof.evidence.seeds;

/** Derives independent seeds from the one that a run records, so that each random choice can be repeated alone. */
public final class Seeds {
    private Seeds() {}

    public static long derive(long seed, String purpose, long... numbers) {
        long state = mix(seed ^ mix(purpose.hashCode()));
        for (long number : numbers) {
            state = mix(state + number);
        }
        return state;
    }

    /** The SplitMix64 step. Written out because the JDK does not promise its generators' sequences across releases. */
    private static long mix(long value) {
        long z = value + 0x9e3779b97f4a7c15L;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
