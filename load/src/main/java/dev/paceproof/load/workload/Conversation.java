package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.Prompt.Message;
import dev.paceproof.load.plan.PlannedRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one user will say: a request for each turn.
 *
 * @param timestampMs its time in a trace
 */
record Conversation(String tier, List<Turn> turns, @Nullable Double timestampMs) {
    /**
     * @param messages what this turn adds to the history
     * @param scriptedAnswer stands in the history for the server's answer; null keeps the server's
     */
    record Turn(
            List<Message> messages, int maxTokens, @Nullable String scriptedAnswer) {}

    /** The first of this many turns, which take the indexes from {@code index} on. */
    PlannedRequest start(long index, int turnCount, @Nullable Long arrivalUs) {
        return request(0, turnCount, index, turns.getFirst().messages(), arrivalUs);
    }

    private PlannedRequest request(
            int turn, int turnCount, long index, List<Message> history, @Nullable Long arrivalUs) {
        PlannedRequest.FollowUp followUp = turn + 1 == turnCount
                ? null
                : answer -> {
                    List<Message> longer = new ArrayList<>(history);
                    longer.add(new Message(
                            "assistant", requireNonNullElse(turns.get(turn).scriptedAnswer(), answer)));
                    longer.addAll(turns.get(turn + 1).messages());
                    return request(turn + 1, turnCount, index + 1, List.copyOf(longer), null);
                };
        return new PlannedRequest(
                index, tier, new Prompt(history), turns.get(turn).maxTokens(), arrivalUs, followUp);
    }
}
