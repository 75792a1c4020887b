package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Units;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The keys of {@code policy}. The defaults are those of {@link Policy#defaults}, which the calibrations measure. */
public final class PolicyKeys {
    static final int MOST_PAIRS = Policy.MOST_PAIRS;
    static final Policy USUAL = Policy.defaults(Policy.Requirement.FASTER);

    public static final KeyGroup SECTION = KeyGroup.top().section("policy", "How the trial is decided.");

    public static final Key<Policy.PrimaryMetric> PRIMARY_METRIC = SECTION.add(Key.of(
                    "primary_metric",
                    new Type.Choice<>(Policy.PrimaryMetric.class),
                    "The figure that the score compares.")
            .details("Those in milliseconds are means. See [the score](method.md#the-score).")
            .computedDefault("duration_s, or e2e_from_schedule_ms under a rate, a trace or a duration")
            .defaultIn(Key.Use.CAMPAIGN, "weighted_tiers")
            .flag("NAME"));
    public static final Key<Policy.Requirement> REQUIRE =
            SECTION.add(Key.of("require", new Type.Choice<>(Policy.Requirement.class, true), "What exits 0.")
                    .byDefault("faster")
                    .defaultIn(Key.Use.QUALIFY, "not-slower")
                    .flag("faster|not-slower"));
    public static final Key<Double> MIN_GAIN =
            SECTION.add(Key.of("min_gain", new Type.Share(0.99), "The smallest gain that counts.")
                    .byDefault(Units.percent(USUAL.minGain()))
                    .flag("PERCENT"));
    public static final Key<Double> TOLERANCE =
            SECTION.add(Key.of("tolerance", new Type.Share(10), "A slowdown that does not matter.")
                    .byDefault(Units.percent(USUAL.tolerance()))
                    .flag("PERCENT"));
    public static final Key<Integer> MIN_PAIRS =
            SECTION.add(Key.of("min_pairs", new Type.WholeNumber(1, MOST_PAIRS), "Pairs before the first decision.")
                    .details("Rounded up to an even number of at least " + Policy.FEWEST_PAIRS + ".")
                    .computedDefault(USUAL.minPairs() + ", or max_pairs if less")
                    .flag("N"));
    public static final Key<Integer> MAX_PAIRS = SECTION.add(Key.of(
                    "max_pairs",
                    new Type.WholeNumber(Policy.FEWEST_PAIRS, MOST_PAIRS).readBy(PolicyReader::maxPairs),
                    "The budget of pairs.")
            .details("Rounded down to an even number.")
            .computedDefault(USUAL.maxPairs() + ", or min_pairs if more")
            .flag("N"));
    public static final Key<Long> MAX_TIME =
            SECTION.add(Key.of("max_time", new Type.Span(), "The budget of time, such as 2h.")
                    .details("See [the time budget](time.md#the-time-budget).")
                    .flag("TIME"));
    public static final Key<Policy.Fidelity> FIDELITY =
            SECTION.add(Key.of("fidelity", new Type.Choice<>(Policy.Fidelity.class), "How far output may differ.")
                    .byDefault(USUAL.fidelity().name().toLowerCase(Locale.ROOT))
                    .flag("exact|numerical|lossy"));
    public static final Key<Integer> MIN_SCORED_ANSWERS =
            SECTION.add(Key.of("min_scored_answers", new Type.WholeNumber(1, 100_000), "Answers that a pass needs.")
                    .byDefault(USUAL.minScoredAnswers())
                    .flag("N"));
    public static final Key<Double> LOSSY_BUDGET =
            SECTION.add(Key.of("lossy_budget", new Type.Decimal(0, 1), "The mean margin that lossy fidelity allows.")
                    .details("The default admits 4-bit weights on a small model: declare your own.")
                    .byDefault(0.4)
                    .flag("X"));
    static final Key<Integer> MAX_FAILED = SECTION.add(Key.of(
                    "max_failed",
                    new Type.WholeNumber(0, 1000),
                    "Timed requests that the candidate may fail in a launch.")
            .details("Each has [a price](method.md#the-score).")
            .byDefault(USUAL.maxFailed()));

    /** The ceilings that a tier can have for itself. */
    static final KeyGroup LATENCY = KeyGroup.reusable();

    static final Key<Double> TTFT_P99 = LATENCY.add(
            Key.of("ttft_p99", new Type.Latency(), "The ceiling on the p99 time to first token, held in each tier."));
    static final Key<Double> ITL_P99 = LATENCY.add(
            Key.of("itl_p99", new Type.Latency(), "The ceiling on the p99 inter-token time, held in each tier."));

    static final KeyGroup CEILINGS =
            SECTION.section("ceilings", "Limits that a candidate must keep.").include(LATENCY.keys());
    static final Key<Map<String, Value>> TIERS = CEILINGS.add(Key.of(
            "tiers",
            new Type.MapOf(new Type.Nested(LATENCY)),
            "A tier's own ttft_p99 and itl_p99, by its input length."));
    static final Key<Long> MEMORY =
            CEILINGS.add(Key.of("memory", new Type.Size(), "Peak resident memory of the process tree."));
    static final Key<Long> GPU_MEMORY = CEILINGS.add(Key.of("gpu_memory", new Type.Size(), "Peak GPU memory."));
    static final Key<Double> STARTUP =
            CEILINGS.add(Key.of("startup", new Type.Latency(), "The median time from launch to the first answer."));

    public static final Key<Boolean> TIMING =
            SECTION.add(Key.of("timing", new Type.YesOrNo(), "False judges correctness and damage alone, in one pair.")
                    .details("Only a comparison takes it. See [damage](damage.md).")
                    .byDefault(true)
                    .flag(Flag.off(
                            "--no-timing",
                            "Only compare's gates and figures on damage. The verdict is correct or incorrect.")));

    public static final Key<Boolean> INTERLEAVE = SECTION.add(
            Key.of("interleave", new Type.YesOrNo(), "Both sides stay up through a pair, and take turns at the load.")
                    .details("Only a comparison takes it. See [taking turns](interleave.md).")
                    .computedDefault("true for two URLs under a load that can be sliced")
                    .flag(Flag.onOrOff("--interleave")));

    static final KeyGroup DAMAGE = SECTION.section("damage", "The most damage that lossy fidelity allows.");
    static final Key<Double> MIN_TOP1_AGREEMENT = DAMAGE.add(Key.of(
                    "min_top1_agreement",
                    new Type.Share(1),
                    "Under lossy, the share of tokens that must be the baseline's best.")
            .flag("PERCENT"));
    static final Key<Double> MAX_MEAN_MARGIN = DAMAGE.add(Key.of(
                    "max_mean_margin",
                    new Type.Decimal(0, 100),
                    "Under lossy, the highest mean margin, in nats a token.")
            .flag("X"));
    static final Key<Double> MAX_KL = DAMAGE.add(
            Key.of("max_kl", new Type.Decimal(0, 100), "Under lossy, the highest KL divergence, in nats a token.")
                    .flag("X"));
    static final Key<Double> MAX_ACCURACY_DROP = DAMAGE.add(
            Key.of("max_accuracy_drop", new Type.Share(1), "Under lossy, the share of quality tasks that may be lost.")
                    .flag("PERCENT"));

    public static final Key<Boolean> QUICK = SECTION.add(Key.of(
                    "quick", new Type.YesOrNo(), "True takes a first look: one pair, which proves nothing.")
            .details("Only a comparison takes it, also as `--quick`. See [a first look](continuing.md#a-first-look).")
            .byDefault(false));

    /** The ceilings, for their flags. */
    public static final List<Key<?>> CEILING_FLAGS = List.of(
            CEILINGS.at(TTFT_P99).withFlag(Flag.of("--ttft-p99", "TIME")),
            CEILINGS.at(ITL_P99).withFlag(Flag.of("--itl-p99", "TIME")),
            TIERS.withFlag(Flag.of("--tier-ceilings", "JSON", Flag.Style.JSON)
                    .withHelp("Ceilings by input length, such as '{\"512\": {\"ttft_p99\": \"4s\"}}'.")),
            MEMORY.withFlag(Flag.of("--max-memory", "SIZE")),
            GPU_MEMORY.withFlag(Flag.of("--max-gpu-memory", "SIZE")),
            STARTUP.withFlag(Flag.of("--max-startup", "TIME")));

    /** The keys that limit damage, for their flags. */
    public static final List<Key<?>> DAMAGE_KEYS = List.copyOf(DAMAGE.keys());

    public static final Key<Integer> MAX_REPEATS = SECTION.add(
            Key.of("max_repeats", new Type.WholeNumber(0, 100), "How many disturbed blocks are repeated; 0 for none.")
                    .details("A busy host and a pause each get this many. See [noisy and flaky hosts](noisy-hosts.md).")
                    .computedDefault(Integer.toString(Policy.USUAL_REPEATS))
                    .flag("N"));

    public static final Key<Boolean> FIT_LOAD = SECTION.add(Key.of(
                    "fit_load",
                    new Type.YesOrNo(),
                    "False keeps every timed request, even if the time budget then ends before a decision.")
            .details("See [the time budget](time.md#the-time-budget).")
            .byDefault(true)
            .flag(Flag.of("--no-fit-load", "", Flag.Style.OFF)
                    .withHelp("Never cut the timed load to fit --max-time.")));

    private PolicyKeys() {}
}
