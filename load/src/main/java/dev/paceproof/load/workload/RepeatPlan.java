package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;

import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The first conversations of a load again, through its slots and with no schedule. Their turns must be scripted, since
 * each is made before any has been answered. They lose their rows' own temperatures, so that they can be asked greedily.
 */
final class RepeatPlan implements RequestPlan {
    private final List<PlannedRequest> openers = new ArrayList<>();
    private final int slots;
    private final boolean sharesPrefixes;
    private int requests;
    private int taken;

    /** It has at least this many requests, and fills every slot. The second plan gives what the first lacks. */
    RepeatPlan(RequestPlan load, RequestPlan more, int fewestRequests, int slots) {
        this.slots = slots;
        this.sharesPrefixes = load.sharesPrefixes();
        try (load;
                more) {
            take(load, fewestRequests);
            take(more, fewestRequests);
        }
    }

    private void take(RequestPlan from, int fewestRequests) {
        while (requests < fewestRequests || openers.size() < slots) {
            PlannedRequest opener = from.next();
            if (opener == null) {
                return;
            }
            openers.add(renumbered(opener));
        }
    }

    private PlannedRequest renumbered(PlannedRequest opener) {
        List<PlannedRequest> turns = new ArrayList<>(List.of(opener));
        for (PlannedRequest.FollowUp next = opener.followUp();
                next != null;
                next = turns.getLast().followUp()) {
            turns.add(next.after(""));
        }
        PlannedRequest first = null;
        for (int i = turns.size() - 1; i >= 0; i--) {
            PlannedRequest turn = turns.get(i);
            PlannedRequest following = first;
            first = new PlannedRequest(
                    requests + i,
                    turn.tier(),
                    turn.prompt().withoutTemperature(),
                    turn.maxTokens(),
                    null,
                    following == null ? null : _ -> following,
                    0,
                    turn.round());
        }
        requests += turns.size();
        return requireNonNull(first);
    }

    @Override
    public @Nullable PlannedRequest next() {
        return taken < openers.size() ? openers.get(taken++) : null;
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
        return OptionalLong.of(requests);
    }
}
