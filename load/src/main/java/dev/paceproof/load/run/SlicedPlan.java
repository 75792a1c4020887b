package dev.paceproof.load.run;

import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a plan one slice at a time: it ends where the slice does, and goes on after {@link #begin}. */
final class SlicedPlan implements RequestPlan {
    private final RequestPlan whole;
    private long left;
    private @Nullable PlannedRequest ahead;

    SlicedPlan(RequestPlan whole) {
        this.whole = whole;
    }

    void begin(long requests) {
        left = requests;
    }

    /** Whether anything is left for another slice, once this one has run to its end. */
    boolean hasMore() {
        if (ahead == null && left == 0) {
            ahead = whole.next();
        }
        return ahead != null;
    }

    @Override
    public @Nullable PlannedRequest next() {
        if (left == 0) {
            return null;
        }
        PlannedRequest request = ahead != null ? ahead : whole.next();
        ahead = null;
        left -= request == null ? 0 : 1;
        return request;
    }

    @Override
    public int slots(long elapsedUs, long sentSoFar) {
        return whole.slots(elapsedUs, sentSoFar);
    }

    @Override
    public int expectedConnections() {
        return whole.expectedConnections();
    }

    @Override
    public long lastDepartureUs() {
        return whole.lastDepartureUs();
    }

    @Override
    public boolean sharesPrefixes() {
        return whole.sharesPrefixes();
    }

    @Override
    public List<String> notes() {
        return whole.notes();
    }
}
