package dev.paceproof.spec.read;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code policy} section. */
final class PolicyReader {
    private PolicyReader() {}

    static Policy read(Section section, Workload workload) {
        Policy usual = PolicyKeys.USUAL;
        Optional<Value> most = section.get(PolicyKeys.MAX_PAIRS);
        Optional<Integer> givenMax = section.given(PolicyKeys.MAX_PAIRS);
        int minPairs = section.given(PolicyKeys.MIN_PAIRS)
                .map(pairs -> Math.ceilDiv(pairs, 2) * 2)
                .orElse(Math.min(usual.minPairs(), givenMax.orElse(PolicyKeys.MOST_PAIRS)));
        minPairs = Math.max(Policy.FEWEST_PAIRS, minPairs);
        int maxPairs = givenMax.orElse(Math.max(usual.maxPairs(), minPairs));
        if (maxPairs < minPairs) {
            throw most.orElseThrow()
                    .error("is too small to decide: this trial needs at least " + minPairs + " pairs"
                            + (minPairs > Policy.FEWEST_PAIRS ? " (min_pairs)" : "") + ". Raise it to " + minPairs
                            + " or more.");
        }
        Policy.Fidelity fidelity = section.read(PolicyKeys.FIDELITY);
        double lossyBudget = section.read(PolicyKeys.LOSSY_BUDGET);
        boolean untimed = !section.read(PolicyKeys.TIMING);
        if (untimed) {
            Stream.of(
                            PolicyKeys.QUICK,
                            PolicyKeys.MIN_PAIRS,
                            PolicyKeys.MAX_PAIRS,
                            PolicyKeys.REQUIRE,
                            PolicyKeys.MIN_GAIN,
                            PolicyKeys.TOLERANCE,
                            PolicyKeys.INTERLEAVE,
                            PolicyKeys.PRIMARY_METRIC)
                    .flatMap(key -> section.flag(key).stream())
                    .findFirst()
                    .ifPresent(value -> {
                        throw value.error(
                                "has no effect when nothing is timed. Leave it out, or leave out --no-timing.");
                    });
        }
        return new Policy(
                primaryMetric(section, workload),
                section.read(PolicyKeys.REQUIRE),
                section.read(PolicyKeys.MIN_GAIN),
                section.read(PolicyKeys.TOLERANCE),
                untimed ? 1 : minPairs,
                untimed ? 1 : maxPairs,
                section.orNull(PolicyKeys.MAX_TIME),
                fidelity,
                section.read(PolicyKeys.MIN_SCORED_ANSWERS),
                fidelity == Policy.Fidelity.LOSSY ? lossyBudget : 0,
                untimed ? usual.ceilings() : ceilings(section.section(PolicyKeys.CEILINGS), workload.prompts()),
                section.read(PolicyKeys.MAX_FAILED),
                untimed ? null : section.orNull(PolicyKeys.INTERLEAVE),
                untimed,
                damageBudget(section.section(PolicyKeys.DAMAGE), fidelity),
                section.given(PolicyKeys.MAX_REPEATS).orElse(null),
                !untimed && section.read(PolicyKeys.QUICK),
                !section.read(PolicyKeys.FIT_LOAD));
    }

    static @Nullable DamageBudget damageBudget(Section section, Policy.Fidelity fidelity) {
        Optional<Value> any = PolicyKeys.DAMAGE_KEYS.stream()
                .flatMap(key -> section.get(key).stream())
                .findFirst();
        if (any.isPresent() && fidelity != Policy.Fidelity.LOSSY) {
            throw any.get()
                    .error("is a budget for lossy fidelity. Add --fidelity lossy (policy.fidelity), or remove it.");
        }
        return any.isEmpty()
                ? null
                : new DamageBudget(
                        section.orNull(PolicyKeys.MIN_TOP1_AGREEMENT),
                        section.orNull(PolicyKeys.MAX_MEAN_MARGIN),
                        section.orNull(PolicyKeys.MAX_KL),
                        section.orNull(PolicyKeys.MAX_ACCURACY_DROP));
    }

    /** Too few pairs pass here, since {@link #read} can say how many this trial needs. */
    static int maxPairs(Value value) {
        return value.integer(0, PolicyKeys.MOST_PAIRS) / 2 * 2;
    }

    static Policy.PrimaryMetric primaryMetric(Section section, Workload workload) {
        Traffic traffic = workload.traffic();
        boolean timeIsFixed = traffic.scheduled() || traffic.durationMs() != null;
        Optional<Value> given = section.get(PolicyKeys.PRIMARY_METRIC);
        if (given.isEmpty()) {
            // Pauses between turns would water down a gain in the load's duration.
            return timeIsFixed || workload.prompts().facts().thinkTimes()
                    ? Policy.PrimaryMetric.E2E_FROM_SCHEDULE_MS
                    : Policy.PrimaryMetric.DURATION_S;
        }
        Policy.PrimaryMetric metric = PolicyKeys.PRIMARY_METRIC.read(given.get());
        if ((metric == Policy.PrimaryMetric.DURATION_S || metric == Policy.PrimaryMetric.COST_PER_MILLION_TOKENS)
                && timeIsFixed) {
            throw given.get()
                    .error("cannot be " + Json.word(metric)
                            + " when a rate, a trace or a duration fixes that time. Use e2e_from_schedule_ms.");
        }
        return metric;
    }

    static Ceilings ceilings(Section section, Prompts prompts) {
        List<String> tierNames = prompts.tierNames();
        SortedMap<String, Ceilings.Latency> tiers = new TreeMap<>();
        section.get(PolicyKeys.TIERS)
                .ifPresent(map -> map.entries().forEach((name, value) -> {
                    if (!tierNames.contains(name)) {
                        throw value.error(
                                "names no tier. The workload's tiers are " + String.join(", ", tierNames) + ".");
                    }
                    tiers.put(name, latency(Section.of(value, "policy.ceilings.tiers." + name, PolicyKeys.LATENCY)));
                }));
        return new Ceilings(
                latency(section),
                tiers,
                section.orNull(PolicyKeys.MEMORY),
                section.orNull(PolicyKeys.GPU_MEMORY),
                section.orNull(PolicyKeys.STARTUP));
    }

    private static Ceilings.Latency latency(Section section) {
        return new Ceilings.Latency(section.orNull(PolicyKeys.TTFT_P99), section.orNull(PolicyKeys.ITL_P99));
    }
}
