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
        return with(traffic.withRequests(requests));
    }

    public Workload with(Traffic other) {
        return new Workload(model, prompts, other, request, warmup, timeoutMs);
    }

    public Workload with(Prompts other) {
        return new Workload(model, other, traffic, request, warmup, timeoutMs);
    }

    /** Whether any of its answers are drawn at random, by its own temperature or by a row's. */
    public boolean samples() {
        return request.samples() || prompts.facts().sampled();
    }
}
