package dev.paceproof.simulator.serving;

/**
 * How a launch is set up, as far as its API shows it.
 *
 * @param samplingDefaults the model's own, for what a request leaves out
 * @param kvPoolTokens may be fewer than the context holds
 * @param tokenGrammar whether llama.cpp's grammars may name token ids
 * @param anonymous whether the server hides which engine it is
 */
public record Deployment(
        Reasoning reasoning,
        Sampling samplingDefaults,
        int kvPoolTokens,
        String kvCacheType,
        int mostLogprobs,
        boolean tokenGrammar,
        boolean anonymous) {
    /**
     * How a thinking model is served.
     *
     * @param parsed whether the reasoning goes into a field of its own, without its marks
     * @param openedByTemplate whether the template writes the opening mark
     * @param switchable whether a request can switch the thinking off
     */
    public record Reasoning(boolean parsed, boolean openedByTemplate, boolean switchable) {}
}
