package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.plan.PlannedRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one user will say: a request for each turn.
 *
 * @param timestampMs its time in a trace
 * @param round how often it has been sent before
 */
record Conversation(String tier, List<Turn> turns, @Nullable Double timestampMs, int round) {
    /**
     * @param continues whether its messages are added to the history, and do not replace it
     * @param scriptedAnswer stands in the history for the server's answer; null keeps the server's
     * @param offsetUs in a replay, how long after the first turn it is due
     */
    record Turn(
            Prompt prompt,
            boolean continues,
            int maxTokens,
            @Nullable String scriptedAnswer,
            long thinkUs,
            @Nullable Long offsetUs) {
        Turn(Prompt.Message message, int maxTokens, @Nullable String scriptedAnswer) {
            this(new Prompt(List.of(message)), true, maxTokens, scriptedAnswer, 0, null);
        }
    }

    /** The first of this many turns, which take the indexes from {@code index} on. */
    PlannedRequest start(long index, int turnCount, @Nullable Long arrivalUs) {
        return request(0, turnCount, index, turns.getFirst().prompt(), arrivalUs);
    }

    private PlannedRequest request(int number, int turnCount, long index, Prompt prompt, @Nullable Long startUs) {
        Turn turn = turns.get(number);
        PlannedRequest.FollowUp followUp = number + 1 == turnCount
                ? null
                : answer -> request(
                        number + 1,
                        turnCount,
                        index + 1,
                        following(prompt, requireNonNullElse(turn.scriptedAnswer(), answer), turns.get(number + 1)),
                        startUs);
        Long arrivalUs = number == 0
                ? startUs
                : startUs == null || turn.offsetUs() == null ? null : Long.valueOf(startUs + turn.offsetUs());
        return new PlannedRequest(
                index, tier, prompt, turn.maxTokens(), arrivalUs, followUp, number == 0 ? 0 : turn.thinkUs(), round);
    }

    private static Prompt following(Prompt earlier, String answer, Turn next) {
        if (!next.continues()) {
            return next.prompt();
        }
        List<Prompt.Message> longer = new ArrayList<>(earlier.messages());
        longer.add(new Prompt.Message("assistant", answer));
        longer.addAll(next.prompt().messages());
        return new Prompt(List.copyOf(longer), next.prompt().fields());
    }
}
