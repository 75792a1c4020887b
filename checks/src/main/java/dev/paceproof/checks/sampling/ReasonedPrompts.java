package dev.paceproof.checks.sampling;

import dev.paceproof.checks.ask.SharedContext;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Habits;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.stream.IntStream;

/** Easy requests for a sentence, so that a thinking model soon gets to an answer whose words are its own to choose. */
public final class ReasonedPrompts {
    /** Six suspect answers in a row lose the bet on fidelity. */
    private static final int PROMPTS = 8;

    private static final int SLOTS = 4;
    private static final int ANSWER_TOKENS = 48;

    private ReasonedPrompts() {}

    /** Enough for twice the reasoning that the baseline was seen to need. */
    public static int maxTokens(Habits baseline) {
        return ANSWER_TOKENS + Math.min(baseline.thinking().roomTokens(), 2 * baseline.reasoningTokens());
    }

    public static RequestPlan plan(long seed, int maxTokens, Capabilities engine) {
        return new ListPlan(
                IntStream.range(0, PROMPTS)
                        .mapToObj(index -> new PlannedRequest(
                                index,
                                "reasoned",
                                Prompt.of("Write two sentences about " + SamplingPrompts.subject(seed, index) + "."),
                                maxTokens,
                                null,
                                null))
                        .toList(),
                SharedContext.slots(engine, SLOTS, maxTokens));
    }
}
