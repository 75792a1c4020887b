package dev.paceproof.checks.sampling;

import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.List;
import java.util.stream.IntStream;

/** Prompts whose first words are wide open, so that a few tokens show whether an engine samples. */
public final class SamplingPrompts {
    private static final int TOKENS = 8;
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
    public static RequestPlan plan(long seed, int prompts) {
        return new ListPlan(
                IntStream.range(0, prompts)
                        .mapToObj(index -> request(seed, index))
                        .toList(),
                1);
    }

    private static PlannedRequest request(long seed, int index) {
        String mood = MOODS.get(Math.floorMod(Seeds.derive(seed, "mood", index), MOODS.size()));
        String subject =
                SUBJECTS.get(Math.floorMod(Seeds.derive(seed, "subject") % SUBJECTS.size() + index, SUBJECTS.size()));
        String prompt = "Write a surprising sentence about the " + mood + " " + subject + ". Begin it at once.";
        return new PlannedRequest(index, "sampling", Prompt.of(prompt), TOKENS, null, null);
    }
}
