package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.SamplerSettings;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The tokens that penalties count, as an answer goes on.
 *
 * <p>Engines differ here. vLLM's repetition penalty counts the prompt and SGLang's does not, llama.cpp counts a window of
 * the latest tokens, prompt included, and an engine that overlaps its steps may not yet count the last token. A repetition
 * penalty also divides the raw logit, which no engine reports. So there is a best guess, and a bound that holds for all.
 */
final class TokenHistory {
    private static final double USUAL_LOGIT = 18;
    private static final double LARGEST_LOGIT = 40;

    private final SamplerSettings settings;
    private final int[] answer;
    private final Set<Integer> inPrompt = new HashSet<>();
    private final Map<Integer, Integer> inPromptsWindow = new HashMap<>();
    private final Map<Integer, Integer> inAnswer = new HashMap<>();
    /** Of the answer's tokens, those that every engine counts: in the window, and before the last. */
    private final Map<Integer, Integer> surely = new HashMap<>();

    private int length;

    TokenHistory(SamplerSettings settings, int[] prompt, int[] answer) {
        this.settings = settings;
        this.answer = answer;
        for (int i = 0; settings.penalizes() && i < prompt.length; i++) {
            inPrompt.add(prompt[i]);
            if (prompt.length - i <= settings.penaltyWindow()) {
                inPromptsWindow.merge(prompt[i], 1, Integer::sum);
            }
        }
    }

    /** Takes in the answer's tokens before this offset, which never falls from one call to the next. */
    void advanceTo(int offset) {
        int window = Math.max(1, settings.penaltyWindow());
        for (; length < offset; length++) {
            inAnswer.merge(answer[length], 1, Integer::sum);
            if (length >= 1) {
                surely.merge(answer[length - 1], 1, Integer::sum);
            }
            if (length >= window) {
                surely.merge(answer[length - window], -1, Integer::sum);
            }
        }
    }

    boolean seen(int token) {
        return inAnswer.containsKey(token) || (settings.repetitionPenalty() != 1 && inPrompt.contains(token));
    }

    /** The best guess at a token's log-probability after the penalties, up to a constant. */
    double penalized(Ranking.Entry token) {
        if (!seen(token.id())) {
            return token.logprob();
        }
        return token.logprob()
                - Math.max(0, USUAL_LOGIT + token.logprob()) * (1 - 1 / settings.repetitionPenalty())
                - subtracted(inAnswer.getOrDefault(token.id(), 0));
    }

    /** The least by which a rival leads the emitted token after the penalties, on any engine. It may be negative. */
    double leastLead(Ranking.Entry rival, Ranking.Entry emitted) {
        double lead = rival.logprob() - emitted.logprob();
        double repetition = settings.repetitionPenalty();
        if (fewest(rival.id()) > 0 && fewest(emitted.id()) > 0) {
            lead -= Math.abs(lead) * (Math.max(repetition, 1 / repetition) - 1);
        } else if (seen((repetition > 1 ? rival : emitted).id())) {
            lead -= LARGEST_LOGIT * Math.abs(1 - 1 / repetition);
        }
        return lead
                - subtractions(rival.id()).getMax()
                + subtractions(emitted.id()).getMin();
    }

    private int fewest(int token) {
        return surely.getOrDefault(token, 0);
    }

    private DoubleSummaryStatistics subtractions(int token) {
        int most = inAnswer.getOrDefault(token, 0)
                + (length < settings.penaltyWindow() ? inPromptsWindow.getOrDefault(token, 0) : 0);
        return IntStream.of(fewest(token), Math.clamp(1, fewest(token), most), most)
                .mapToDouble(this::subtracted)
                .summaryStatistics();
    }

    private double subtracted(int times) {
        return times == 0 ? 0 : settings.presencePenalty() + times * settings.frequencyPenalty();
    }
}
