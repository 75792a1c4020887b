package dev.paceproof.simulator.language;

/**
 * Which tokens a sampler keeps. The best always stays.
 *
 * @param topK 0 keeps all
 * @param beforeTemperature whether the cuts look at the probabilities at temperature 1, as llama.cpp's do
 */
public record Cuts(int topK, double topP, double minP, boolean beforeTemperature) {
    public static final Cuts NONE = new Cuts(0, 1, 0, false);

    /** How many of these log-probabilities, the best first, are kept. */
    int kept(double[] logprobs, double temperature) {
        int kept = topK == 0 ? logprobs.length : Math.min(topK, logprobs.length);
        if (topP == 1 && minP == 0) {
            return kept;
        }
        double[] weights = new double[kept];
        double total = 0;
        for (int i = 0; i < kept; i++) {
            weights[i] = StrictMath.exp((logprobs[i] - logprobs[0]) / (beforeTemperature ? 1 : temperature));
            total += weights[i];
        }
        int count = 1;
        for (double mass = weights[0]; count < kept && mass < topP * total && weights[count] >= minP; count++) {
            mass += weights[count];
        }
        return count;
    }
}
