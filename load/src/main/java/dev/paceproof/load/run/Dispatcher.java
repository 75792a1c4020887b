package dev.paceproof.load.run;

import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each request leaves, and on which lane. A request leaves once it has arrived and a slot is free, in the
 * plan's order. Lanes call in from their own loops; the lock is held only to decide, never while sending.
 */
final class Dispatcher {
    /** Requests sent in a row before a loop reads again. */
    private static final int BURST = 16;

    private record Departure(Lane lane, Flight flight, byte[] bytes) {}

    /** What the phase's earlier slices have used of its clock, its tolerated failures and its memory, and what they have counted. */
    record Earlier(long elapsedUs, int failures, Surplus surplus, Meter meter) {}

    private final RequestPlan plan;
    private final Feed feed;
    private final Outbox outbox;
    private final RequestEncoder encoder;
    private final RunOptions options;
    private final long lastDepartureUs;
    private final FreeSlots slots = new FreeSlots();
    private final Surplus surplus;
    private final Meter meter;
    private final long fromUs;
    private List<Lane> lanes = List.of();
    private long startNs;
    private long sent;
    private int inFlight;
    private int conversations;
    private long alarmForUs = -1;
    private boolean held;
    private long heldUntilUs;
    private boolean noMore;
    private boolean halted;
    private int failures;

    Dispatcher(
            RequestPlan plan, Feed feed, Outbox outbox, RequestEncoder encoder, RunOptions options, Earlier earlier) {
        this.fromUs = earlier.elapsedUs();
        this.failures = earlier.failures();
        this.surplus = earlier.surplus();
        this.meter = earlier.meter();
        this.plan = plan;
        this.feed = feed;
        this.outbox = outbox;
        this.encoder = encoder;
        this.options = options;
        this.lastDepartureUs = plan.lastDepartureUs();
    }

    /** The clock starts on the first lane's loop, so that waking it is not part of the phase. */
    void start(List<Lane> all) {
        all.forEach(lane -> lane.execute(lane::start));
        all.getFirst().execute(() -> {
            synchronized (this) {
                slots.growTo(plan.slots(fromUs, 0), fromUs);
                lanes = all;
                startNs = System.nanoTime() - fromUs * 1000;
            }
            pump(all.getFirst());
        });
    }

    synchronized void wake() {
        if (!lanes.isEmpty()) {
            Lane first = lanes.getFirst();
            first.execute(() -> pump(first));
        }
    }

    synchronized void halt() {
        halted = true;
    }

    /** Sends whatever is due. */
    void pump(Lane here) {
        for (int i = 0; i < BURST; i++) {
            Departure departure = next(here);
            if (departure == null) {
                return;
            }
            if (departure.lane() == here) {
                here.send(departure.flight(), departure.bytes());
            } else {
                departure.lane().execute(() -> departure.lane().send(departure.flight(), departure.bytes()));
            }
        }
        here.after(1, () -> pump(here));
    }

    private synchronized @Nullable Departure next(Lane here) {
        if (halted || noMore || lanes.isEmpty() || outbox.failed()) {
            return null;
        }
        Feed.Ready ready = feed.peek();
        if (ready == null && feed.exhausted()) {
            return endDepartures();
        }
        long nowUs = nowUs();
        slots.growTo(plan.slots(nowUs, sent), nowUs);
        if (!slots.any()) {
            return null;
        }
        if (ready == null || outbox.full()) {
            held = true;
            return null;
        }
        if (held) {
            held = false;
            heldUntilUs = nowUs;
        }
        Long arrivalUs = ready.planned().arrivalUs();
        long scheduledUs = arrivalUs != null ? arrivalUs : slots.oldestUs();
        long readyUs = Math.max(scheduledUs, slots.oldestUs());
        if (readyUs > lastDepartureUs) {
            return endDepartures();
        }
        if (scheduledUs > nowUs) {
            setAlarm(here, scheduledUs, nowUs);
            return null;
        }
        feed.remove();
        slots.take();
        sent++;
        inFlight++;
        conversations += ready.planned().followUp() != null ? 1 : 0;
        Lane lane = leastBusy(here);
        lane.inFlight++;
        return new Departure(
                lane, flight(ready, scheduledUs, readyUs, Math.max(0, heldUntilUs - readyUs)), ready.bytes());
    }

    private Flight flight(Feed.Ready ready, long scheduledUs, long readyUs, long heldUs) {
        return new Flight(ready, options.topLogprobs() > 0, surplus, meter, startNs, scheduledUs, readyUs, heldUs);
    }

    private void setAlarm(Lane here, long atUs, long nowUs) {
        if (alarmForUs != atUs) {
            alarmForUs = atUs;
            here.after(TimeUnit.MICROSECONDS.toNanos(atUs - nowUs), () -> pump(here));
        }
    }

    private Lane leastBusy(Lane here) {
        Lane best = here;
        for (int i = 0; i < lanes.size(); i++) {
            if (lanes.get(i).inFlight < best.inFlight) {
                best = lanes.get(i);
            }
        }
        return best;
    }

    private @Nullable Departure endDepartures() {
        noMore = true;
        windDown();
        return null;
    }

    private void windDown() {
        if (inFlight == 0) {
            outbox.finish();
        } else if (conversations == 0) {
            lanes.forEach(Lane::keepNoneIdle);
        }
    }

    /** Runs on the lane's loop, once the answer is finished. */
    void ended(Lane lane, Flight flight, long nowNs) {
        long nowUs = (nowNs - startNs) / 1000;
        PlannedRequest.FollowUp followUp = flight.planned().followUp();
        boolean completed = flight.answer().error() == null;
        PlannedRequest turn = followUp != null && completed && nowUs <= lastDepartureUs
                ? followUp.after(flight.answer().transcript().text())
                : null;
        if (turn != null && dueUs(turn, nowUs) > lastDepartureUs) {
            turn = null;
        }
        synchronized (this) {
            if (halted) {
                return;
            }
            outbox.add(flight);
            if (!completed && options.stopAtFirstFailure() && ++failures > options.toleratedFailures()) {
                halted = true;
                outbox.finish();
                return;
            }
            conversations += (turn != null && turn.followUp() != null ? 1 : 0) - (followUp != null ? 1 : 0);
            if (turn != null) {
                sent++;
            } else {
                inFlight--;
                lane.inFlight--;
                slots.release(nowUs);
                if (noMore) {
                    windDown();
                }
            }
        }
        if (turn != null) {
            sendTurn(lane, turn, nowUs);
        } else {
            pump(lane);
        }
    }

    /** A later turn is due at its time in the trace, or else once its pause is over. It keeps its slot meanwhile. */
    private static long dueUs(PlannedRequest turn, long answeredUs) {
        return turn.arrivalUs() != null ? turn.arrivalUs() : answeredUs + turn.thinkUs();
    }

    private void sendTurn(Lane lane, PlannedRequest turn, long nowUs) {
        long scheduledUs = dueUs(turn, nowUs);
        Feed.Ready ready = new Feed.Ready(turn, encoder.encode(turn));
        Flight flight = flight(ready, scheduledUs, Math.max(scheduledUs, nowUs), 0);
        if (scheduledUs > nowUs) {
            lane.after(TimeUnit.MICROSECONDS.toNanos(scheduledUs - nowUs()), () -> lane.send(flight, ready.bytes()));
        } else {
            lane.send(flight, ready.bytes());
        }
    }

    private long nowUs() {
        return (System.nanoTime() - startNs) / 1000;
    }
}
