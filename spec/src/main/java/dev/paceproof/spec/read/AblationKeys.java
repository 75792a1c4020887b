package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;

/** The keys that an ablation has in place of {@code candidate}. */
public final class AblationKeys {
    static final int MOST_VARIANTS = 256;

    /** A factor is a side's keys, which it turns off and on, or has these. */
    static final KeyGroup FACTOR = KeyGroup.reusable().include(SideKeys.SIDE.keys());

    static final Key<Map<String, Value>> LEVELS = FACTOR.add(Key.of(
            "levels",
            new Type.MapOf(new Type.Nested(SideKeys.SIDE)),
            "Each level's change, by label. An empty one leaves the baseline as it is."));
    static final Key<String> FLAG =
            FACTOR.add(Key.of("flag", new Type.Text(), "An engine's flag that takes each of the values."));
    static final Key<String> VARIABLE =
            FACTOR.add(Key.of("variable", new Type.Text(), "An environment variable that takes each of the values."));
    static final Key<List<Value>> VALUES = FACTOR.add(Key.of(
            "values",
            Type.ListOf.commaSeparated(new Type.Anything()),
            "The levels of the flag or the variable; null leaves the baseline as it is."));

    static final Key<Value> RANGE = FACTOR.add(Key.of(
            "range",
            Type.ListOf.items(new Type.Text()).readBy(value -> value),
            "In place of values: the lowest and the highest, as [16, 512] or 16..512."));
    static final Key<Value> STEP = FACTOR.add(Key.of(
                    "step",
                    new Type.Text().readBy(value -> value),
                    "From one value of a range to the next: 16 adds, and x2 multiplies.")
            .computedDefault("x2 from a ratio of 8 between whole numbers; otherwise about eight even steps"));

    public static final KeyGroup TOP = KeyGroup.top().include(List.of(JobKeys.BASELINE.key()));

    static final Key<Map<String, Value>> VARIANTS = TOP.add(
            Key.of("variants", new Type.MapOf(new Type.Nested(SideKeys.SIDE)), "By label. Each extends the baseline.")
                    .details("At most " + MOST_VARIANTS + ", with those that the factors make."));
    public static final Key<Map<String, Value>> FACTORS = TOP.add(Key.of(
            "factors",
            new Type.MapOf(new Type.Nested(FACTOR)),
            "By name. Each is a side's keys to turn off and on, a flag or a variable with values, or levels."));
    static final Key<Factors.Design> DESIGN = TOP.add(Key.of(
                    "design",
                    new Type.Choice<>(Factors.Design.class, true),
                    "How the factors are expanded into variants.")
            .details("See [ablations](ablate.md#the-file).")
            .byDefault("grid"));
    public static final Key<Integer> FINALISTS = TOP.add(Key.of(
                    "finalists",
                    new Type.WholeNumber(0, MOST_VARIANTS),
                    "Variants that get fresh pairs; 0 stops after the screen.")
            .byDefault(Ablation.USUAL_FINALISTS)
            .flag("N"));

    private AblationKeys() {}
}
