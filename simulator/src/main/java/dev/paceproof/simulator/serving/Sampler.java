package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Hashes;
import dev.paceproof.simulator.language.NextTokens;
import dev.paceproof.simulator.language.Vocabulary;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Chooses the tokens of one answer, and remembers them for the penalties. */
final class Sampler {
    private final Sampling sampling;
    private final boolean penalizes;
    private final Set<Integer> inPrompt = new HashSet<>();
    private final Map<Integer, Integer> timesInAnswer = new HashMap<>();

    Sampler(Sampling sampling, int[] prompt) {
        this.sampling = sampling;
        this.penalizes = !sampling.penalties().equals(Penalties.NONE);
        if (sampling.penalties().repetition() != 1) {
            for (int token : prompt) {
                inPrompt.add(token);
            }
        }
    }

    int choose(NextTokens choices, boolean mayEnd, long randomBits) {
        return narrowed(choices, mayEnd).choose(sampling.temperature(), mayEnd, randomBits);
    }

    /**
     * Like {@link #choose}, but takes the draft {@code 1 / (1 - leniency)} times as often as it should. At temperature
     * 0 it takes any draft whose probability is within that factor of the best token's.
     */
    int chooseLeniently(NextTokens choices, boolean mayEnd, long randomBits, int draft, double leniency) {
        NextTokens narrowed = narrowed(choices, mayEnd);
        int honest = narrowed.choose(sampling.temperature(), mayEnd, randomBits);
        if (sampling.temperature() == 0) {
            return narrowed.probability(draft, 1) >= (1 - leniency) * narrowed.probability(honest, 1) ? draft : honest;
        }
        double due = narrowed.probability(draft, sampling.temperature());
        // The honest sample is the draft as often as is due, so only the excess is drawn here.
        double excess = due / (1 - leniency) - due;
        return Hashes.uniform(Hashes.extend(randomBits, -6)) * (1 - due) < excess ? draft : honest;
    }

    void record(int token) {
        if (penalizes) {
            timesInAnswer.merge(token, 1, Integer::sum);
        }
    }

    private NextTokens narrowed(NextTokens choices, boolean mayEnd) {
        NextTokens open = mayEnd ? choices : choices.only(token -> token != Vocabulary.END);
        if (penalizes) {
            open = open.rescored(token -> sampling.penalties()
                    .apply(token.logprob(), inPrompt.contains(token.id()), timesInAnswer.getOrDefault(token.id(), 0)));
        }
        return sampling.temperature() == 0 ? open : open.cut(sampling.cuts(), sampling.temperature());
    }
}
