package dev.paceproof.checks.canary;

import dev.paceproof.core.json.Json;
import dev.paceproof.core.requests.Prompt;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.trial.CheckOutcome;
import dev.paceproof.core.trial.Phase;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.Locale;
import java.util.stream.IntStream;

/** Plans and grades a round of canaries. */
public final class Canaries {
    /** Enough alternatives to tell a near-tie from a fault, and the most that OpenAI's API allows. */
    public static final int TOP_LOGPROBS = 20;

    private static final int MAX_TOKENS = 16;

    private Canaries() {}

    /** One at a time, so that an honest engine's answer does not depend on what shares its batch. */
    public static RequestPlan plan(int repeats) {
        Canary[] canaries = Canary.values();
        return new ListPlan(
                IntStream.range(0, repeats * canaries.length)
                        .mapToObj(index -> request(index, canaries[index % canaries.length]))
                        .toList(),
                1);
    }

    private static PlannedRequest request(int index, Canary canary) {
        return new PlannedRequest(index, Json.word(canary), Prompt.of(canary.question()), MAX_TOKENS, null, null);
    }

    public static CheckOutcome grade(Phase phase, RequestRecord answer) {
        Canary canary = Canary.valueOf(answer.tier().toUpperCase(Locale.ROOT));
        boolean right = answer.completed() && canary.right(answer.text());
        return new CheckOutcome(
                CheckOutcome.CANARIES,
                answer.tier(),
                phase,
                answer.index(),
                right ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED,
                "");
    }
}
