package dev.paceproof.simulator.language;

/** Stable hashes. Their values are part of the model: they are the same in every process and on every machine. */
public final class Hashes {
    private Hashes() {}

    /** Folds one more value into a hash, with SplitMix64's finalizer. */
    public static long extend(long hash, long value) {
        long z = hash + (value + 1) * 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    public static long of(String text) {
        long hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = extend(hash, text.charAt(i));
        }
        return hash;
    }

    /** Uniform in [0, 1). */
    public static double uniform(long hash) {
        return (hash >>> 11) * 0x1p-53;
    }

    /** A bell curve of mean 0 and variance 1: the sum of four uniform draws, so never beyond 3.5. */
    static double bell(long hash) {
        long sum = (hash & 0xFFFF) + ((hash >>> 16) & 0xFFFF) + ((hash >>> 32) & 0xFFFF) + (hash >>> 48);
        return (sum / 65_535.0 - 2) * Math.sqrt(3);
    }
}
