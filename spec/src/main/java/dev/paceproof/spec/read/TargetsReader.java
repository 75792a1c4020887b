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
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a qualification's {@code targets}. */
final class TargetsReader {
    private TargetsReader() {}

    /** A target that this spec could never measure is refused here, before any launch is spent on it. */
    static SortedMap<Target, Double> read(
            Section section, TrialSpec spec, Qualification.Startup startup, Qualification.Chat chat) {
        Section regression = section.section(TargetKeys.REGRESSION);
        SortedMap<Target, Double> limits = new TreeMap<>();
        for (Target target : Target.values()) {
            (target.regression() ? regression : section)
                    .get(TargetKeys.of(target))
                    .ifPresent(value -> {
                        lack(target, spec, startup, chat).ifPresent(mend -> {
                            throw value.error("cannot be measured " + mend + ", or remove the target.");
                        });
                        limits.put(target, TargetKeys.of(target).read(value));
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
                                                && candidate.hasWeights()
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
                section.given(TargetKeys.TTFT_P99).orElse(given.latency().ttftP99Ms()),
                section.given(TargetKeys.ITL_P99).orElse(given.latency().itlP99Ms()));
        return policy.with(
                new Ceilings(latency, given.tiers(), given.memoryBytes(), given.gpuMemoryBytes(), given.startupMs()));
    }
}
