package dev.paceproof.spec.read;

import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;

/** The keys that a qualification has in place of {@code baseline}. */
final class QualificationKeys {
    static final int MOST_REFERENCES = 16;
    static final int MOST_LISTED = 64;
    static final int MOST_SLOTS = 1024;

    enum Pages {
        COLD,
        WARM
    }

    enum Cache {
        EMPTY,
        FILLED
    }

    static final KeyGroup TOP = KeyGroup.top();

    static final Key<Map<String, Value>> REFERENCES = TOP.add(
            Key.of(
                            "references",
                            new Type.MapOf(new Type.Nested(SideKeys.SIDE)),
                            "1 to " + MOST_REFERENCES + " sides, by label.")
                    .details(
                            "The candidate must meet `policy.require` against each. The headline is against the best: the one that it gains least on."));
    static final Key<String> FIDELITY_REFERENCE =
            TOP.add(Key.of("fidelity_reference", new Type.Text(), "The reference that output is compared with.")
                    .computedDefault("the first"));

    static {
        TOP.include(List.of(JobKeys.CANDIDATE.key()));
    }

    static final KeyGroup SHIPPED =
            TOP.section("shipped", SideKeys.SIDE, "Extends the candidate for the final smoke test.");
    static final Key<String> ARTIFACT =
            TOP.add(Key.of("artifact", new Type.FilePath(), "The file or folder whose hash the result is bound to.")
                    .details("See [what ships](qualify.md#what-ships)."));
    static final Key<Map<String, Value>> METADATA = TOP.add(Key.of(
            "metadata",
            new Type.MapOf(new Type.Anything()),
            "Copied into the result, such as model, revision and compiler_revision."));

    static final KeyGroup STARTUP = TOP.section("startup", "Starts besides those of the pairs.");
    static final Key<Integer> STARTS =
            STARTUP.add(Key.of("repeats", new Type.WholeNumber(0, 100), "Launches from each state.")
                    .byDefault(2));
    static final Key<List<Pages>> WEIGHTS = STARTUP.add(Key.of(
                    "weights",
                    Type.ListOf.commaSeparated(new Type.Choice<>(Pages.class)),
                    "The states of the weights to start from.")
            .computedDefault("both, or warm where no weights are named"));
    static final Key<List<Cache>> CACHE = STARTUP.add(Key.of(
                    "cache",
                    Type.ListOf.commaSeparated(new Type.Choice<>(Cache.class)),
                    "The states of the compile cache to start from.")
            .computedDefault("both"));

    static final KeyGroup CHAT = TOP.section("chat", "Latency on natural prompts.");
    static final Key<List<String>> PROMPTS =
            CHAT.add(Key.of("prompts", Type.ListOf.items(new Type.Text()), "1 to " + MOST_LISTED + " prompts.")
                    .computedDefault("three short ones"));
    static final Key<Integer> CHAT_REPEATS = CHAT.add(Key.of(
                    "repeats",
                    new Type.WholeNumber(0, 1000),
                    "Timed answers to each prompt in a launch; 0 leaves chat out.")
            .byDefault(2));
    static final Key<Integer> WARMUPS =
            CHAT.add(Key.of("warmups", new Type.WholeNumber(0, 1000), "Untimed answers first, in each launch.")
                    .byDefault(1));
    static final Key<Integer> MAX_TOKENS =
            CHAT.add(Key.of("max_tokens", WorkloadKeys.OUTPUT_TOKENS.type(), "The longest answer.")
                    .computedDefault("64, plus checks.reasoning_tokens"));

    static final KeyGroup THROUGHPUT = TOP.section("throughput", "A grid of every input length at every concurrency.");
    static final Key<List<Integer>> INPUT_TOKENS =
            THROUGHPUT.add(Key.of("input_tokens", WorkloadKeys.INPUT_TOKENS.type(), "The grid's prompt lengths.")
                    .computedDefault("the workload's"));
    static final Key<List<Integer>> CONCURRENCY = THROUGHPUT.add(Key.of(
                    "concurrency",
                    Type.ListOf.commaSeparated(new Type.WholeNumber(1, MOST_SLOTS)),
                    "The grid's concurrencies.")
            .computedDefault("1, and the workload's or 4"));
    static final Key<Integer> OUTPUT_TOKENS =
            THROUGHPUT.add(Key.of("output_tokens", WorkloadKeys.OUTPUT_TOKENS.type(), "The grid's answer length.")
                    .computedDefault("the workload's"));
    static final Key<Integer> REQUESTS_PER_SLOT = THROUGHPUT.add(Key.of(
                    "requests_per_slot",
                    new Type.WholeNumber(0, 100),
                    "Requests for each slot of a cell; 0 leaves the grid out.")
            .byDefault(2));

    static final Key<List<String>> COLLECT =
            TOP.add(Key.of("collect", new Type.Words(), "Runs after load in each paired launch.")
                    .details("Its JSON, up to 1 MiB, joins the evidence. A failure is a warning."));
    static final Key<List<String>> SMOKE =
            TOP.add(Key.of("smoke", new Type.Words(), "Runs in the final smoke test, and must exit 0."));

    static {
        TOP.include(List.of(TargetKeys.SECTION.key()));
    }

    private QualificationKeys() {}
}
