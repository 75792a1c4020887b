package dev.paceproof.simulator.serving;

/** What a token loses for having been seen. */
public record Penalties(double repetition, double presence, double frequency) {
    public static final Penalties NONE = new Penalties(1, 0, 0);

    /** A repetition penalty divides the raw logit, which in a real model is about this much above the logprob. */
    private static final double LOGIT_OF_A_CERTAIN_TOKEN = 18;

    /** The repetition penalty counts the prompt too; the others count only the answer. */
    double apply(double logprob, boolean inPrompt, int timesInAnswer) {
        double logit = logprob + LOGIT_OF_A_CERTAIN_TOKEN;
        if (inPrompt || timesInAnswer > 0) {
            logit = logit > 0 ? logit / repetition : logit * repetition;
        }
        return logit - (timesInAnswer > 0 ? presence : 0) - frequency * timesInAnswer;
    }
}
