package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * When requests leave. With no rate and no trace, a request leaves whenever one of {@code concurrency} slots is free.
 *
 * @param requests null when only the duration or the trace's end ends the phase
 * @param durationMs no request leaves later than this
 * @param concurrency the most requests in flight; null, under a schedule, for no limit but the client's own
 * @param burstiness the shape of the gamma-distributed gaps of bursty arrivals: 1 is Poisson, and less is burstier
 * @param rampToRatePerS the rate rises evenly to this over the phase
 * @param rampToConcurrency the number of slots rises evenly to this over the phase
 * @param traceSpeed 2 replays a trace in half its time
 * @param rampShape null moves the rate evenly with time
 */
public record Traffic(
        @Nullable Integer requests,
        @Nullable Long durationMs,
        @Nullable Integer concurrency,
        @Nullable Double ratePerS,
        Arrivals arrivals,
        double burstiness,
        @Nullable Double rampToRatePerS,
        @Nullable Integer rampToConcurrency,
        double traceSpeed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RampShape rampShape) {

    /** How a ramp moves the rate from one request to the next. */
    public enum RampShape {
        /** By the same amount. */
        LINEAR,
        /** By the same factor. */
        EXPONENTIAL
    }

    public Traffic(
            @Nullable Integer requests,
            @Nullable Long durationMs,
            @Nullable Integer concurrency,
            @Nullable Double ratePerS,
            Arrivals arrivals,
            double burstiness,
            @Nullable Double rampToRatePerS,
            @Nullable Integer rampToConcurrency,
            double traceSpeed) {
        this(
                requests,
                durationMs,
                concurrency,
                ratePerS,
                arrivals,
                burstiness,
                rampToRatePerS,
                rampToConcurrency,
                traceSpeed,
                null);
    }

    public Traffic withRequests(int count) {
        return new Traffic(
                count,
                durationMs,
                concurrency,
                ratePerS,
                arrivals,
                burstiness,
                rampToRatePerS,
                rampToConcurrency,
                traceSpeed,
                rampShape);
    }

    public enum Arrivals {
        POISSON,
        CONSTANT,
        BURSTY,
        /** The times in the dataset's rows. */
        TRACE
    }

    /** A fixed number of requests through a fixed number of slots. */
    public static Traffic closed(int requests, int concurrency) {
        return new Traffic(requests, null, concurrency, null, Arrivals.POISSON, 1, null, null, 1);
    }

    /** Whether a schedule, and not the server's speed, decides when requests arrive. */
    public boolean scheduled() {
        return ratePerS != null || arrivals == Arrivals.TRACE;
    }
}
