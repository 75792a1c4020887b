package dev.paceproof.simulator.language;

/**
 * Next-token log-probabilities as a pure function of the prefix.
 *
 * <p>The best token leads the second by {@code 7 u^1.7}, with u uniform: by 2.2 at the median, and by under 0.1 at one
 * position in twelve. That curve and the size of the later gaps were chosen so that noise on the logits changes tokens
 * as often, and by margins as large, as rounding and quantizing do in a real model.
 *
 * @param rounding the standard deviation of the noise on each logit
 * @param roundingSeed which noise it is
 */
public record ToyModel(double rounding, long roundingSeed) {
    /** The rounding that imitates 4-bit weights. */
    public static final double Q4_ROUNDING = 1.28;

    private static final double LEAD_OF_A_SKILL = 9;
    private static final double LARGEST_LEAD = 7;
    private static final double LEAD_EXPONENT = 1.7;
    private static final double LARGEST_LATER_GAP = 0.8;

    public NextTokens after(Prefix prefix) {
        int[] tokens = prefix.candidates();
        double[] logits = new double[tokens.length];
        long noise = Hashes.extend(Hashes.extend(prefix.hash(), -2), roundingSeed);
        double level = 0;
        for (int rank = 0; rank < tokens.length; rank++) {
            logits[rank] = level + rounding * Hashes.bell(Hashes.extend(noise, rank));
            double draw = Hashes.uniform(Hashes.extend(~prefix.hash(), rank));
            level -= rank > 0
                    ? LARGEST_LATER_GAP * draw
                    : prefix.script().isEmpty() ? LARGEST_LEAD * StrictMath.pow(draw, LEAD_EXPONENT) : LEAD_OF_A_SKILL;
        }
        return new NextTokens(tokens, logits);
    }
}
