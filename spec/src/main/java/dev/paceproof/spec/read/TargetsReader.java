package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a qualification's {@code targets}. */
final class TargetsReader {
    static final List<String> REGRESSION_KEYS = keys(Target::regression).toList();
    static final List<String> KEYS = Stream.concat(
                    keys(target -> !target.regression()),
                    Stream.of("ttft_p99", "itl_p99", "same_artifact", "regression"))
            .toList();

    private TargetsReader() {}

    private static Stream<String> keys(Predicate<Target> which) {
        return Stream.of(Target.values()).filter(which).map(Target::key);
    }

    /** A target that this spec could never measure is refused here, before any launch is spent on it. */
    static SortedMap<Target, Double> read(
            Section section, TrialSpec spec, Qualification.Startup startup, Qualification.Chat chat) {
        Section regression = section.section("regression", REGRESSION_KEYS);
        SortedMap<Target, Double> limits = new TreeMap<>();
        for (Target target : Target.values()) {
            (target.regression() ? regression : section).get(target.key()).ifPresent(value -> {
                lack(target, spec, startup, chat).ifPresent(mend -> {
                    throw value.error("cannot be measured " + mend + ", or remove the target.");
                });
                limits.put(
                        target,
                        switch (target.unit()) {
                            case TIMES ->
                                value.withText(value.text().replaceFirst("(?i)\\s*[x×]\\s*$", ""))
                                        .number(0.01, 1000);
                            case PER_S -> value.number(0, 1e9);
                            case MS -> value.milliseconds();
                            case BYTES -> (double) value.bytes();
                            case SHARE -> value.share(target.regression() ? 100 : 1);
                        });
            });
        }
        return limits;
    }

    private static Optional<String> lack(
            Target target, TrialSpec spec, Qualification.Startup startup, Qualification.Chat chat) {
        Side candidate = spec.side(Side.CANDIDATE);
        String url = "on a url, whose server Paceproof does not start. Use a command";
        return Optional.ofNullable(
                switch (target) {
                    case SPEEDUP, OUTPUT_TOKENS_PER_S, TTFT, TTFT_REGRESSION -> null;
                    case CHAT_LATENCY -> chat.repeats() > 0 ? null : "with no chat. Raise chat.repeats";
                    case QUALITY, EXACT_MATCHES ->
                        spec.checks().suites().stream().anyMatch(suite -> suite.kind() == Suite.Kind.QUALITY)
                                ? null
                                : "with no quality suite. Add one to checks.suites";
                    case STARTUP, UNLOAD, MEMORY, GPU_MEMORY -> candidate.launched() ? null : url;
                    case COLD_STARTUP ->
                        !candidate.launched()
                                ? url
                                : startup.repeats() > 0
                                                && !candidate.weights().isEmpty()
                                                && startup.states().stream()
                                                        .anyMatch(state -> state.weights() == StartState.Weights.COLD)
                                        ? null
                                        : "with no cold launch. Name the candidate's weights, and keep cold under startup.weights";
                    case STARTUP_REGRESSION, MEMORY_REGRESSION, GPU_MEMORY_REGRESSION ->
                        spec.sides().stream().allMatch(Side::launched) ? null : url;
                });
    }

    /** The two p99 targets are the policy's ceilings under another name. */
    static Policy withCeilings(Policy policy, Section section) {
        Ceilings given = policy.ceilings();
        Ceilings.Latency latency = new Ceilings.Latency(
                section.get("ttft_p99")
                        .map(Value::milliseconds)
                        .orElse(given.latency().ttftP99Ms()),
                section.get("itl_p99")
                        .map(Value::milliseconds)
                        .orElse(given.latency().itlP99Ms()));
        return policy.with(
                new Ceilings(latency, given.tiers(), given.memoryBytes(), given.gpuMemoryBytes(), given.startupMs()));
    }
}
