package dev.paceproof.load.run;

import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;

/** A plan whose requests come from their index, and whose slots from the elapsed time. */
final class ScriptedPlan implements RequestPlan {
    final AtomicLong made = new AtomicLong();
    LongToIntFunction slotsAtUs;
    long lastDepartureUs = Long.MAX_VALUE;
    private final LongFunction<PlannedRequest> requests;
    private final int connections;

    ScriptedPlan(int slots, LongFunction<PlannedRequest> requests) {
        this.slotsAtUs = elapsedUs -> slots;
        this.connections = Math.min(slots, 16);
        this.requests = requests;
    }

    @Override
    public PlannedRequest next() {
        return requests.apply(made.getAndIncrement());
    }

    @Override
    public int slots(long elapsedUs, long sentSoFar) {
        return slotsAtUs.applyAsInt(elapsedUs);
    }

    @Override
    public int expectedConnections() {
        return connections;
    }

    @Override
    public long lastDepartureUs() {
        return lastDepartureUs;
    }

    @Override
    public boolean sharesPrefixes() {
        return false;
    }
}
