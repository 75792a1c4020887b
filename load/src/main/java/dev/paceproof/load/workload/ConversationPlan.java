package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.schedule.Schedule;
import dev.paceproof.load.schedule.Slots;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gives conversations their indexes and arrival times, until the traffic's count or duration is reached. */
final class ConversationPlan implements RequestPlan {
    private final Conversations conversations;
    private final Slots slots;
    private final @Nullable Schedule schedule;
    private final long requests;
    private final long lastDepartureUs;
    private final boolean sharesPrefixes;
    private long planned;
    private double timestampMs;

    /** @param count how many conversations there will be, where that is known */
    ConversationPlan(
            Conversations conversations, Traffic traffic, @Nullable Integer count, boolean sharesPrefixes, long seed) {
        this.conversations = conversations;
        this.sharesPrefixes = sharesPrefixes;
        slots = new Slots(traffic);
        Integer limit = traffic.requests();
        requests = limit == null ? Long.MAX_VALUE : limit;
        Long durationMs = traffic.durationMs();
        lastDepartureUs = durationMs == null ? Long.MAX_VALUE : durationMs * 1000;
        if (traffic.arrivals() == Traffic.Arrivals.TRACE) {
            schedule = Schedule.replay(() -> timestampMs, traffic.traceSpeed());
        } else {
            schedule = traffic.scheduled() ? Schedule.atRate(traffic, count, Seeds.derive(seed, "arrivals")) : null;
        }
    }

    @Override
    public @Nullable PlannedRequest next() {
        Conversation conversation = planned < requests ? conversations.next() : null;
        if (conversation == null) {
            return null;
        }
        timestampMs = requireNonNullElse(conversation.timestampMs(), 0.0);
        Long arrivalUs = schedule == null ? null : schedule.nextArrivalUs();
        if (arrivalUs != null && arrivalUs >= lastDepartureUs) {
            return null;
        }
        int turns = (int) Math.min(conversation.turns().size(), requests - planned);
        PlannedRequest first = conversation.start(planned, turns, arrivalUs);
        planned += turns;
        return first;
    }

    @Override
    public int slots(long elapsedUs, long sentSoFar) {
        return slots.at(elapsedUs, sentSoFar);
    }

    @Override
    public OptionalLong size() {
        return requests == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(requests);
    }

    @Override
    public int expectedConnections() {
        return slots.expectedPeak();
    }

    @Override
    public long lastDepartureUs() {
        return lastDepartureUs;
    }

    @Override
    public boolean sharesPrefixes() {
        return sharesPrefixes;
    }

    @Override
    public void close() {
        conversations.close();
    }

    @Override
    public List<String> notes() {
        return conversations.notes();
    }
}
