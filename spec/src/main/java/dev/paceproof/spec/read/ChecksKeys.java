package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;

/** The keys of {@code checks}. Their order is that of a campaign's bundle, so a new one goes last. */
public final class ChecksKeys {
    /** With fewer, even an engine that never samples would pass. */
    static final int FEWEST_SAMPLING_PROMPTS = 10;

    static final int MOST_SUITES = 16;

    public static final KeyGroup SECTION = KeyGroup.top().section("checks", "Correctness checks beside fidelity.");

    public static final Key<Integer> CANARY_REPEATS = SECTION.add(Key.of(
                    "canary_repeats",
                    new Type.WholeNumber(1, 10_000),
                    "How often each canary is asked before load, concurrently and after it, in each launch.")
            .byDefault(2)
            .flag("N"));
    public static final Key<Integer> CANARY_CONCURRENCY = SECTION.add(Key.of(
                    "canary_concurrency",
                    new Type.WholeNumber(1, 1000),
                    "Canaries at once in the concurrent round; 1 leaves it out.")
            .byDefault(4)
            .flag("N"));
    public static final Key<Integer> RIDERS = SECTION.add(
            Key.of("riders", new Type.WholeNumber(0, 1000), "Timed requests of each launch that end in a canary.")
                    .details("At most one in 8 does. See [canaries](fidelity.md#canaries).")
                    .byDefault(2)
                    .defaultIn(Key.Use.CHECK, 0)
                    .flag("N"));
    public static final Key<Integer> SAMPLING_PROMPTS = SECTION.add(Key.of(
                    "sampling_prompts",
                    new Type.WholeNumber(0, 10_000),
                    "Prompts asked at three temperatures; 0 leaves them out.")
            .details("Otherwise " + FEWEST_SAMPLING_PROMPTS
                    + " or more. [The sampling check](gates.md#sampling) runs once a side.")
            .byDefault(30)
            .flag("N"));
    public static final Key<Integer> REASONING_TOKENS = SECTION.add(Key.of(
                    "reasoning_tokens",
                    new Type.WholeNumber(0, 1 << 17),
                    "Added to each task's length limit, in place of the room that is found for a model that thinks first.")
            .byDefault(0)
            .flag("N"));
    public static final Key<Integer> CONTEXT_TOKENS = SECTION.add(Key.of(
                    "context_tokens",
                    new Type.WholeNumber(32, 1 << 24),
                    "The context length that the protocol suite and the coverage pass test.")
            .details("A shorter one spares a long prefill.")
            .computedDefault("ask the server")
            .flag("N"));
    public static final Key<List<Value>> SUITES = SECTION.add(Key.of(
                    "suites",
                    Type.ListOf.commaSeparated(new Type.Text()).readBy(Value::commaSeparated),
                    "protocol, quality, your own suite's file, or none.")
            .details("At most " + MOST_SUITES + ". The long ones run once a side. See [suites](suites.md).")
            .byDefault("none")
            .defaultIn(Key.Use.QUALIFY, "protocol,quality")
            .defaultIn(Key.Use.CHECK, "protocol,quality")
            .flag(Flag.of("--suites", "NAME|FILE[,...]", Flag.Style.REPEATED).withAlias("--suite")));

    public static final Key<Checks.Coverage> COVERAGE = SECTION.add(
            Key.of("coverage", new Type.Choice<>(Checks.Coverage.class), "How much the untimed coverage pass asks.")
                    .details(
                            "By default [the pass](coverage.md) takes at most a fifth of a trial or 30 s. `full` has no time limit.")
                    .byDefault("default")
                    .flag("default|full|off"));

    private ChecksKeys() {}
}
