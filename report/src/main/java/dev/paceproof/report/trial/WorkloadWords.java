package dev.paceproof.report.trial;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.text.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A workload and its limits, in words. */
public final class WorkloadWords {
    private WorkloadWords() {}

    public static String traffic(Traffic traffic) {
        Double rate = traffic.ratePerS();
        Integer slots = traffic.concurrency();
        String atATime = slots + (traffic.rampToConcurrency() == null ? "" : " to " + traffic.rampToConcurrency())
                + " at a time";
        if (!traffic.scheduled()) {
            return atATime;
        }
        String ramp = traffic.rampToRatePerS() == null ? "" : " to " + Format.number(traffic.rampToRatePerS());
        String arrivals = rate == null
                ? "the trace's arrivals"
                        + (traffic.traceSpeed() == 1 ? "" : " at " + Format.times(traffic.traceSpeed()))
                : "%s arrivals at %s%s a second"
                        .formatted(Json.word(traffic.arrivals()).replace("poi", "Poi"), Format.number(rate), ramp);
        return slots == null ? arrivals : arrivals + ", at most " + atATime;
    }

    public static String prompts(Prompts prompts) {
        String turns = prompts.turns() > 1 ? ", " + prompts.turns() + " turns" : "";
        if (prompts.dataset() != null) {
            return prompts.dataset() + turns;
        }
        return prompts.tiers().stream().map(Prompts.Tier::name).collect(Collectors.joining(" or "))
                + " tokens in and " + prompts.outputTokens() + " out"
                + (prompts.lengthSpread() > 0 ? ", ± " + Format.percent(prompts.lengthSpread()) : "")
                + (prompts.sharedPrefixTokens() > 0 ? ", the first " + prompts.sharedPrefixTokens() + " shared" : "")
                + turns;
    }

    public static String ceilings(Ceilings ceilings) {
        List<String> limits = new ArrayList<>(latency(ceilings.latency(), ""));
        ceilings.tiers().forEach((tier, own) -> limits.addAll(latency(own, " in the tier " + tier)));
        Optional.ofNullable(ceilings.memoryBytes()).ifPresent(bytes -> limits.add("memory " + Format.bytes(bytes)));
        Optional.ofNullable(ceilings.gpuMemoryBytes())
                .ifPresent(bytes -> limits.add("GPU memory " + Format.bytes(bytes)));
        Optional.ofNullable(ceilings.startupMs())
                .ifPresent(ms -> limits.add("start-up " + Format.duration(Math.round(ms))));
        return limits.isEmpty() ? "none" : String.join("; ", limits);
    }

    private static List<String> latency(Ceilings.Latency limit, String where) {
        return Stream.concat(
                        Stream.ofNullable(limit.ttftP99Ms())
                                .map(ms -> "p99 time to first token " + Format.number(ms) + " ms" + where),
                        Stream.ofNullable(limit.itlP99Ms())
                                .map(ms -> "p99 time between tokens " + Format.number(ms) + " ms" + where))
                .toList();
    }
}
