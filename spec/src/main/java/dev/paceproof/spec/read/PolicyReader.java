package dev.paceproof.spec.read;

import dev.paceproof.evidence.spec.Ceilings;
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

/** Reads the {@code policy} section. */
final class PolicyReader {
    static final List<String> KEYS = List.of(
            "primary_metric",
            "require",
            "min_gain",
            "tolerance",
            "min_pairs",
            "max_pairs",
            "max_time",
            "fidelity",
            "min_scored_answers",
            "lossy_budget",
            "max_failed",
            "ceilings");
    static final List<String> LATENCY_KEYS = List.of("ttft_p99", "itl_p99");
    static final List<String> CEILING_KEYS = List.of("ttft_p99", "itl_p99", "tiers", "memory", "gpu_memory", "startup");

    private static final int MOST_PAIRS = 1000;

    private PolicyReader() {}

    static Policy read(Section section, Workload workload) {
        Policy usual = Policy.defaults(Policy.Requirement.FASTER);
        Optional<Value> most = section.get("max_pairs");
        Optional<Integer> givenMax = most.map(value -> value.integer(0, MOST_PAIRS) / 2 * 2);
        int minPairs = section.get("min_pairs")
                .map(value -> Math.ceilDiv(value.integer(1, MOST_PAIRS), 2) * 2)
                .orElse(Math.min(usual.minPairs(), givenMax.orElse(MOST_PAIRS)));
        minPairs = Math.max(Policy.FEWEST_PAIRS, minPairs);
        int maxPairs = givenMax.orElse(Math.max(usual.maxPairs(), minPairs));
        if (maxPairs < minPairs) {
            throw most.orElseThrow()
                    .error("is too small to decide: this trial needs at least " + minPairs + " pairs"
                            + (minPairs > Policy.FEWEST_PAIRS ? " (min_pairs)" : "") + ". Raise it to " + minPairs
                            + " or more.");
        }
        Policy.Fidelity fidelity = section.get("fidelity")
                .map(value -> value.choice(Policy.Fidelity.class))
                .orElse(usual.fidelity());
        double lossyBudget =
                section.get("lossy_budget").map(value -> value.number(0, 1)).orElse(0.4);
        return new Policy(
                primaryMetric(section, workload.traffic()),
                section.get("require")
                        .map(value -> value.choice(Policy.Requirement.class))
                        .orElse(usual.require()),
                section.get("min_gain").map(value -> value.share(0.99)).orElse(usual.minGain()),
                section.get("tolerance").map(value -> value.share(10)).orElse(usual.tolerance()),
                minPairs,
                maxPairs,
                section.get("max_time").map(Value::spanMs).orElse(null),
                fidelity,
                section.get("min_scored_answers")
                        .map(value -> value.integer(1, 100_000))
                        .orElse(usual.minScoredAnswers()),
                fidelity == Policy.Fidelity.LOSSY ? lossyBudget : 0,
                ceilings(section.section("ceilings", CEILING_KEYS), workload.prompts()),
                section.integer("max_failed", 0, 1000, 0));
    }

    private static Policy.PrimaryMetric primaryMetric(Section section, Traffic traffic) {
        boolean timeIsFixed = traffic.scheduled() || traffic.durationMs() != null;
        Optional<Value> given = section.get("primary_metric");
        if (given.isEmpty()) {
            return timeIsFixed ? Policy.PrimaryMetric.E2E_FROM_SCHEDULE_MS : Policy.PrimaryMetric.DURATION_S;
        }
        Policy.PrimaryMetric metric = given.get().choice(Policy.PrimaryMetric.class);
        if (metric == Policy.PrimaryMetric.DURATION_S && timeIsFixed) {
            throw given.get()
                    .error(
                            "cannot be duration_s when a rate, a trace or a duration fixes that time. Use e2e_from_schedule_ms.");
        }
        return metric;
    }

    private static Ceilings ceilings(Section section, Prompts prompts) {
        List<String> tierNames = prompts.dataset() != null
                ? List.of("dataset")
                : prompts.tiers().stream().map(Prompts.Tier::name).toList();
        SortedMap<String, Ceilings.Latency> tiers = new TreeMap<>();
        section.get("tiers")
                .ifPresent(map -> map.entries().forEach((name, value) -> {
                    if (!tierNames.contains(name)) {
                        throw value.error(
                                "names no tier. The workload's tiers are " + String.join(", ", tierNames) + ".");
                    }
                    tiers.put(name, latency(Section.of(value, "policy.ceilings.tiers." + name, LATENCY_KEYS)));
                }));
        return new Ceilings(
                latency(section),
                tiers,
                section.get("memory").map(Value::bytes).orElse(null),
                section.get("gpu_memory").map(Value::bytes).orElse(null),
                section.get("startup").map(Value::milliseconds).orElse(null));
    }

    private static Ceilings.Latency latency(Section section) {
        return new Ceilings.Latency(
                section.get("ttft_p99").map(Value::milliseconds).orElse(null),
                section.get("itl_p99").map(Value::milliseconds).orElse(null));
    }
}
