package dev.paceproof.fleet.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.work.Threads;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.fleet.temporal.AsideWorkflow;
import dev.paceproof.fleet.temporal.HostActivity;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Receipt;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.WorkerName;
import dev.paceproof.judge.rules.RuleSets;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import io.temporal.failure.ApplicationFailure;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one hardware class, one order at a time.
 *
 * <p>Builds have a queue, and so have the trials of each version of the judge that this release has. While the host has work, or is set aside, it stops polling them all. A poll that
 * was already under way can still bring one more order, which is declined and so goes to another host.
 */
public final class FleetWorker implements HostActivity, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FleetWorker.class);

    private static final Duration BEAT = Duration.ofSeconds(1);

    /** All that a worker is given. It has no database and no signing key. */
    public record Setup(
            WorkerName name,
            Temporal temporal,
            BlobStore exchange,
            ControlRun control,
            Home home,
            Jail jail,
            InstantSource clock,
            Consumer<String> log) {}

    private final Setup setup;

    private final WorkerHealth health;
    private final OrderHandler handler;
    private final WorkerFactory presence;
    private final WorkerFactory work;
    private final Semaphore turn = new Semaphore(1);

    public FleetWorker(Setup setup) {
        this.setup = setup;
        Temporal temporal = setup.temporal();
        String name = setup.name().name();
        Retry retry = new Retry(Duration.ofSeconds(2));
        health = new WorkerHealth(
                name,
                progress -> setup.control().failure(setup.home(), setup.clock(), progress),
                setup.control().every(),
                new AsideMark.InTemporal(temporal, setup.name()),
                retry,
                setup.clock());
        handler = new OrderHandler(
                name,
                setup.exchange(),
                health,
                retry,
                (order, id, parcel, progress) ->
                        new OrderExecutor(setup.home(), setup.jail(), setup.clock(), progress).run(order, id, parcel));
        presence = WorkerFactory.newInstance(temporal.client());
        work = WorkerFactory.newInstance(temporal.client());
    }

    /** Serves until it is interrupted. */
    public void serve() throws IOException, InterruptedException {
        Scratch.sweep(setup.home());
        if (setup.name().roles().contains(Role.TRIALS)) {
            health.check(new Heartbeats(setup.log()));
        }
        presence.newWorker(Queues.HOSTS, Temporal.forWorkflows())
                .registerWorkflowImplementationTypes(AsideWorkflow.Steps.class);
        presence.start();
        for (String queue : Queues.servedBy(setup.name(), RuleSets.RELEASED)) {
            Worker poller = work.newWorker(
                    queue,
                    WorkerOptions.newBuilder()
                            .setMaxConcurrentActivityExecutionSize(1)
                            .setMaxConcurrentActivityTaskPollers(1)
                            .setMaxHeartbeatThrottleInterval(BEAT)
                            .build());
            poller.registerActivitiesImplementations(this);
        }
        turn.acquire();
        work.start();
        work.suspendPolling();
        endTurn();
        setup.log()
                .accept(setup.name().name() + " serves "
                        + setup.name().roles().stream().map(Json::word).collect(joining(" and ")) + " of the class "
                        + setup.name().hardware() + ".");
        while (true) {
            Thread.sleep(BEAT);
            if (health.aside() && health.checkDue() && turn.tryAcquire()) {
                try {
                    health.check(new Heartbeats(setup.log()));
                } finally {
                    endTurn();
                }
            }
        }
    }

    /** The two steps are one, or a new turn's suspension could fall between them and be undone. */
    private synchronized void endTurn() {
        turn.release();
        if (!health.aside()) {
            work.resumePolling();
        }
    }

    private synchronized boolean beginTurn() {
        boolean mine = !health.aside() && turn.tryAcquire();
        if (mine) {
            work.suspendPolling();
        }
        return mine;
    }

    @Override
    public Receipt carryOut(Order order) {
        Heartbeats heartbeats = new Heartbeats(setup.log());
        if (!beginTurn()) {
            return handler.declined(heartbeats);
        }
        ActivityExecutionContext context = Activity.getExecutionContext();
        String id = requireNonNull(context.getInfo().getWorkflowId());
        setup.log().accept(id + ": " + order.title());
        FutureTask<Receipt> task = new FutureTask<>(() -> handler.handle(order, id, heartbeats));
        Thread thread = Thread.ofPlatform().daemon().name(id).start(task);
        try {
            do {
                context.heartbeat(heartbeats.beat());
            } while (!thread.join(BEAT));
            Receipt receipt = task.get();
            LOG.info("{} has ended: {}.", id, Json.word(receipt.status()));
            return receipt;
        } catch (ActivityCompletionException e) {
            setup.log().accept(id + " was cancelled, or has gone to another worker.");
            throw e;
        } catch (ExecutionException | InterruptedException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            String why = Secrets.maskText(
                    setup.name().name() + ": " + requireNonNullElse(cause.getMessage(), cause.toString()));
            LOG.error("{} failed on {}", id, why, cause);
            throw ApplicationFailure.newFailure(why, "HostFault");
        } finally {
            Threads.stop(List.of(thread));
            endTurn();
        }
    }

    @Override
    public void close() {
        work.shutdownNow();
        presence.shutdownNow();
        work.awaitTermination(1, TimeUnit.MINUTES);
    }
}
