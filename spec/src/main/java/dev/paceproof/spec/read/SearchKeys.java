package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;

/** The keys that a bisection and a tuning have in place of {@code candidate}. */
public final class SearchKeys {
    static final int MOST_FACTORS = 64;

    static final KeyGroup BISECT = KeyGroup.top();
    static final Key<Map<String, Value>> VERSIONS = BISECT.add(Key.of(
                    "versions",
                    new Type.MapOf(new Type.Nested(SideKeys.SIDE)),
                    "By label, in order, with the good end first. Each extends the engine.")
            .details("At most " + BisectPlan.MOST_VERSIONS + ". For commits, give `--good` and `--bad` instead."));

    /** An ablation's other keys may stay in its file, so that the one file serves both commands. */
    static final KeyGroup TUNE = KeyGroup.top()
            .include(List.of(
                    JobKeys.BASELINE.key(),
                    AblationKeys.FACTORS,
                    AblationKeys.VARIANTS,
                    AblationKeys.DESIGN,
                    AblationKeys.FINALISTS));

    public static final Key<Integer> MAX_LAUNCHES = TUNE.add(Key.of(
                    "max_launches",
                    new Type.WholeNumber(1, 1000),
                    "The budget of launches, those of the proof included.")
            .byDefault(60)
            .flag("N"));
    public static final Key<String> SPACE =
            TUNE.add(Key.of("space", new Type.Text(), "With no factors: whose built-in flags to search, such as vllm.")
                    .computedDefault("the engine that the command names")
                    .flag("ENGINE"));

    private SearchKeys() {}
}
