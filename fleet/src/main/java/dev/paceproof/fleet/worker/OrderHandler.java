package dev.paceproof.fleet.worker;

import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.work.Threads;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.Receipt;
import dev.paceproof.trial.loop.Progress;
import java.io.IOException;

/** Takes one order from its parcel to its receipt, and decides whether a failure is the job's or this host's. */
record OrderHandler(String worker, BlobStore exchange, WorkerHealth health, Retry retry, Execution execution) {
    /** Does the work itself, as {@link OrderExecutor} does. */
    interface Execution {
        OrderExecutor.Done run(Order order, String id, byte[] parcel, Progress progress)
                throws IOException, InterruptedException;
    }

    /** An exception is this host's fault, and sends the order to another. */
    Receipt handle(Order order, String id, Heartbeats heartbeats) throws IOException, InterruptedException {
        if (order.role() == Role.TRIALS && health.checkDue() && !health.check(heartbeats)) {
            return declined(heartbeats);
        }
        byte[] parcel = retry.until(heartbeats, () -> exchange.get(order.parcel()));
        OrderExecutor.Done done;
        try {
            done = execution.run(order, id, parcel, heartbeats);
        } catch (InputException e) {
            Threads.requireRunning();
            // A campaign has passed on some host, so what it lacks here is this host's fault.
            if (!id.startsWith(FleetTask.JOB)) {
                throw e;
            }
            return new Receipt(Receipt.Status.REFUSED, worker, null, e.getMessage(), heartbeats.beat());
        }
        // A stop can look like a failure of whatever was running.
        Threads.requireRunning();
        String returned = retry.until(heartbeats, () -> exchange.put(done.parcel()));
        Receipt.Status status =
                done.doubtful() && !health.check(heartbeats) ? Receipt.Status.HOST_FAILED : Receipt.Status.DONE;
        return new Receipt(status, worker, returned, null, heartbeats.beat());
    }

    Receipt declined(Heartbeats heartbeats) {
        return new Receipt(Receipt.Status.DECLINED, worker, null, null, heartbeats.beat());
    }
}
