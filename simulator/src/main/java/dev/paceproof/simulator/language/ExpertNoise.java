package dev.paceproof.simulator.language;

/**
 * One request's rounding in a mixture of experts. It is small at most positions, and large where it picks another
 * expert.
 *
 * @param usual the standard deviation on each logit, where the experts stay the same
 */
public record ExpertNoise(double usual, long seed) {
    public static final ExpertNoise NONE = new ExpertNoise(0, 0);

    private static final double SHARE_REROUTED = 0.03;
    private static final double REROUTED = 0.5;

    public static ExpertNoise drawn(long seed) {
        return new ExpertNoise(0.04, seed);
    }

    /** Prefill's larger batches make an answer's first token the least steady. */
    public ExpertNoise atFirstToken() {
        return usual == 0 ? this : new ExpertNoise(0.37, seed);
    }

    void addTo(double[] logits, long prefixHash) {
        if (usual == 0) {
            return;
        }
        long noise = Hashes.extend(Hashes.extend(prefixHash, -5), seed);
        double size = Hashes.uniform(noise) < SHARE_REROUTED ? REROUTED : usual;
        for (int rank = 0; rank < logits.length; rank++) {
            logits[rank] += size * Hashes.bell(Hashes.extend(noise, rank));
        }
    }
}
