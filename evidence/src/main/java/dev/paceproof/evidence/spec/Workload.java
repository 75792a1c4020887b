package dev.paceproof.evidence.spec;

import org.jspecify.annotations.Nullable;

/**
 * The requests to send and when.
 *
 * @param model null asks the server
 * @param warmup untimed requests before the timed ones; null means enough to cover every tier and every slot
 * @param timeoutMs a request's whole deadline
 */
public record Workload(
        @Nullable String model,
        Prompts prompts,
        Traffic traffic,
        RequestOptions request,
        @Nullable Integer warmup,
        long timeoutMs) {
    public Workload withRequests(int requests) {
        return new Workload(
                model,
                prompts,
                new Traffic(
                        requests,
                        traffic.durationMs(),
                        traffic.concurrency(),
                        traffic.ratePerS(),
                        traffic.arrivals(),
                        traffic.burstiness(),
                        traffic.rampToRatePerS(),
                        traffic.rampToConcurrency(),
                        traffic.traceSpeed()),
                request,
                warmup,
                timeoutMs);
    }
}
