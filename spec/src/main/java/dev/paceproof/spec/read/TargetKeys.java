package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Target;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import java.util.EnumMap;
import java.util.Map;

/** The keys of a qualification's {@code targets}: one for each {@link Target}, and three more. */
final class TargetKeys {
    static final KeyGroup SECTION = KeyGroup.top().section("targets", "The limits that decide pass or fail.");
    private static final Map<Target, Key<Double>> LIMITS = new EnumMap<>(Target.class);

    static {
        declare(SECTION, false);
    }

    static final Key<Double> TTFT_P99 =
            SECTION.add(Key.of("ttft_p99", new Type.Latency(), "The policy's ceiling of that name."));
    static final Key<Double> ITL_P99 =
            SECTION.add(Key.of("itl_p99", new Type.Latency(), "The policy's ceiling of that name."));
    static final Key<Boolean> SAME_ARTIFACT = SECTION.add(
            Key.of("same_artifact", new Type.YesOrNo(), "Fail when the shipped artifact is not the measured one.")
                    .byDefault(false));
    static final KeyGroup REGRESSION =
            SECTION.section("regression", "How much more than the best reference, such as 10%.");

    static {
        declare(REGRESSION, true);
    }

    private TargetKeys() {}

    static Key<Double> of(Target target) {
        return requireNonNull(LIMITS.get(target));
    }

    private static void declare(KeyGroup group, boolean regressions) {
        for (Target target : Target.values()) {
            if (target.regression() == regressions) {
                LIMITS.put(target, group.add(Key.of(target.key(), type(target), description(target))));
            }
        }
    }

    private static Type<Double> type(Target target) {
        return switch (target.unit()) {
            case TIMES ->
                new Type.Text()
                        .readBy(value -> value.withText(value.text().replaceFirst("(?i)\\s*[x×]\\s*$", ""))
                                .number(0.01, 1000));
            case PER_S -> new Type.Decimal(0, 1e9);
            case MS -> new Type.Latency();
            case BYTES -> new Type.Size().readBy(value -> (double) value.bytes());
            case SHARE -> new Type.Share(target.regression() ? 100 : 1);
        };
    }

    private static String description(Target target) {
        return switch (target) {
            case SPEEDUP -> "The least speed against the best reference, such as 1.2x.";
            case OUTPUT_TOKENS_PER_S -> "The least throughput over the timed load.";
            case TTFT -> "The highest median time to first token.";
            case CHAT_LATENCY -> "The highest median latency of chat.";
            case STARTUP -> "The highest median time to the first completed answer, in the pairs.";
            case COLD_STARTUP -> "The same, in the slowest class of starts with cold weights.";
            case UNLOAD -> "The highest median time to unload.";
            case MEMORY -> "The highest peak of memory.";
            case GPU_MEMORY -> "The highest peak of GPU memory.";
            case QUALITY -> "The least share of quality tasks passed.";
            case EXACT_MATCHES -> "The least share of quality tasks answered with the fidelity reference's text.";
            case STARTUP_REGRESSION -> "How much longer to start than the best reference.";
            case MEMORY_REGRESSION -> "How much more memory than the best reference.";
            case GPU_MEMORY_REGRESSION -> "How much more GPU memory than the best reference.";
            case TTFT_REGRESSION -> "How much longer to the first token than the best reference.";
        };
    }
}
