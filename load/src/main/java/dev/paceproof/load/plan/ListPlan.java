package dev.paceproof.load.plan;

import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A given list of requests through a fixed number of slots. */
public final class ListPlan implements RequestPlan {
    private final Iterator<PlannedRequest> requests;
    private final int size;
    private final int slots;

    private final boolean sharesPrefixes;

    public ListPlan(List<PlannedRequest> requests, int slots) {
        this(requests, slots, false);
    }

    public ListPlan(List<PlannedRequest> requests, int slots, boolean sharesPrefixes) {
        this.sharesPrefixes = sharesPrefixes;
        this.requests = requests.iterator();
        this.size = requests.size();
        this.slots = slots;
    }

    @Override
    public @Nullable PlannedRequest next() {
        return requests.hasNext() ? requests.next() : null;
    }

    @Override
    public int slots(long elapsedUs, long sentSoFar) {
        return slots;
    }

    @Override
    public int expectedConnections() {
        return slots;
    }

    @Override
    public long lastDepartureUs() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean sharesPrefixes() {
        return sharesPrefixes;
    }

    @Override
    public OptionalLong size() {
        return OptionalLong.of(size);
    }
}
