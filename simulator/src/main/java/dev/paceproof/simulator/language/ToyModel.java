package dev.paceproof.simulator.language;

/**
 * Next-token log-probabilities as a pure function of the prefix.
 *
 * <p>The best token leads the second by {@code 7 u^1.7}, with u uniform: by 2.2 at the median, and by under 0.1 at one
 * position in twelve. That curve and the size of the later gaps were chosen so that noise on the logits changes tokens
 * as often, and by margins as large, as rounding and quantizing do in a real model. The realistic model's later gaps
 * shrink with their rank, by Zipf's law.
 *
 * @param rounding the standard deviation of the noise on each logit
 * @param roundingSeed which noise it is
 */
public record ToyModel(double rounding, long roundingSeed) {
    /** The rounding that imitates 4-bit weights. */
    public static final double Q4_ROUNDING = 1.28;

    /** The rounding that imitates a 4-bit KV cache. */
    public static final double KV4_ROUNDING = 0.39;

    private static final double LARGEST_LEAD = 7;
    private static final double LEAD_EXPONENT = 1.7;
    private static final double LARGEST_LATER_GAP = 0.8;
    private static final double ZIPF_EXPONENT = 1.15;

    public NextTokens after(Prefix prefix) {
        return after(prefix, ExpertNoise.NONE);
    }

    public NextTokens after(Prefix prefix, ExpertNoise experts) {
        Candidates candidates = prefix.candidates();
        double[] logits = new double[candidates.tokens().length];
        long noise = Hashes.extend(Hashes.extend(prefix.hash(), -2), roundingSeed);
        double level = 0;
        for (int rank = 0; rank < logits.length; rank++) {
            logits[rank] = level + rounding * Hashes.bell(Hashes.extend(noise, rank));
            level -= rank + 1 == candidates.sensible() ? candidates.drop() : gapAfter(prefix, rank);
        }
        experts.addTo(logits, prefix.hash());
        return new NextTokens(candidates.tokens(), logits);
    }

    private static double gapAfter(Prefix prefix, int rank) {
        double draw = Hashes.uniform(Hashes.extend(~prefix.hash(), rank));
        if (rank == 0) {
            return LARGEST_LEAD * StrictMath.pow(draw, LEAD_EXPONENT);
        }
        return prefix.language().realistic() ? 2 * draw * ZIPF_EXPONENT / (rank + 0.5) : LARGEST_LATER_GAP * draw;
    }
}
