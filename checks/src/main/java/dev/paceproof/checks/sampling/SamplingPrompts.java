package dev.paceproof.checks.sampling;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.Thinking;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.List;
import java.util.stream.IntStream;

/** Prompts whose first words are wide open, so that a few tokens show whether an engine samples. */
public final class SamplingPrompts {
    private static final int TOKENS = 8;

    /** Some models open their reasoning with a fixed heading, whatever the temperature. */
    private static final int TOKENS_OF_REASONING = 32;

    private static final List<String> MOODS = List.of(
            "sleepy",
            "proud",
            "lost",
            "ancient",
            "curious",
            "stubborn",
            "gentle",
            "hungry",
            "silent",
            "lucky",
            "tiny",
            "restless");
    private static final List<String> SUBJECTS = List.of(
            "baker", "otter", "comet", "tailor", "robot", "ferry", "beetle", "queen", "violin", "glacier", "spy",
            "kite", "miner");

    private SamplingPrompts() {}

    /** One at a time, so that the batch does not move the greedy answers. */
    public static RequestPlan plan(long seed, int prompts, Thinking thinking) {
        int tokens = thinking.thinks() && !thinking.switches() ? TOKENS_OF_REASONING : TOKENS;
        return new ListPlan(
                IntStream.range(0, prompts)
                        .mapToObj(index -> request(seed, index, tokens))
                        .toList(),
                1);
    }

    static String subject(long seed, int index) {
        String mood = MOODS.get(Math.floorMod(Seeds.derive(seed, "mood", index), MOODS.size()));
        String subject =
                SUBJECTS.get(Math.floorMod(Seeds.derive(seed, "subject") % SUBJECTS.size() + index, SUBJECTS.size()));
        return "the " + mood + " " + subject;
    }

    private static PlannedRequest request(long seed, int index, int tokens) {
        String prompt = "Write a surprising sentence about " + subject(seed, index) + ". Begin it at once.";
        return new PlannedRequest(index, "sampling", Prompt.of(prompt), tokens, null, null);
    }
}
