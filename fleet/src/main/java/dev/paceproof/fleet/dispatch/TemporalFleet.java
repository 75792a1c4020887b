package dev.paceproof.fleet.dispatch;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.hosts.Fleet;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.OrderWorkflow;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.TemporalAddress;
import dev.paceproof.judge.rules.RuleSets;
import io.temporal.worker.WorkerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's fleet. While it is open, it runs the workflows of all orders. */
public final class TemporalFleet implements Fleet, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TemporalFleet.class);

    /** Every open page asks each second, and reading the status once takes many calls. */
    private static final Duration STATUS_KEPT = Duration.ofSeconds(1);

    private final Temporal temporal;
    private final Orders orders;
    private final FleetStatusReader statusReader;
    private final WorkerFactory workflows;
    private final Home home;
    private final InstantSource clock;
    private Instant statusReadAt = Instant.MIN;
    private @Nullable FleetStatus lastStatus;

    public TemporalFleet(
            TemporalAddress address, BlobStore exchange, Duration lostAfter, Home home, InstantSource clock) {
        this.home = home;
        this.clock = clock;
        temporal = new Temporal(address, "paceproof-server");
        orders = new Orders(temporal, exchange, lostAfter);
        statusReader = new FleetStatusReader(orders, clock);
        workflows = WorkerFactory.newInstance(temporal.client());
        workflows
                .newWorker(Queues.ORDERS, Temporal.forWorkflows())
                .registerWorkflowImplementationTypes(OrderWorkflow.Steps.class);
        workflows.start();
    }

    public Dispatcher dispatcher(String repository) {
        return new TemporalDispatcher(orders, repository, home);
    }

    @Override
    public synchronized FleetStatus status() {
        if (lastStatus == null || clock.instant().isAfter(statusReadAt.plus(STATUS_KEPT))) {
            lastStatus = statusReader.status();
            statusReadAt = clock.instant();
        }
        return lastStatus;
    }

    @Override
    public FleetTask send(String hardware, boolean dryRun, Path parcel) throws IOException {
        TrialParcel sent;
        try (Scratch scratch = Scratch.create(home);
                InputStream in = Files.newInputStream(parcel)) {
            sent = TrialParcel.read(in, scratch.root());
        } catch (IOException e) {
            if (Shortage.behind(e).isPresent()) {
                throw e;
            }
            LOG.warn("A job that was sent cannot be read.", e);
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST, "The body is not a job as --fleet packs one: " + e.getMessage() + ".");
        }
        if (RuleSets.RELEASED.find(sent.judgeVersion()).isEmpty()) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST,
                    "The job needs version " + sent.judgeVersion()
                            + " of the judge, which the server's release lacks. Upgrade the server.");
        }
        TrialSpec spec = sent.spec();
        String id = FleetTask.JOB + Database.newId();
        orders.start(
                new Dispatcher.Ticket(id, hardware, Job.of(spec).kind() + " " + Format.quoted(spec.name())),
                dryRun ? Order.Kind.DRY_RUN : Order.Kind.JOB,
                sent.judgeVersion(),
                orders.exchange().put(parcel));
        return job(id);
    }

    @Override
    public FleetTask job(String id) {
        return Optional.of(id)
                .filter(text -> text.matches(FleetTask.JOB + "[0-9a-f]{16}"))
                .flatMap(statusReader::task)
                .orElseThrow(() -> Refusal.notFound("job"));
    }

    @Override
    public InputStream outcome(String id) throws IOException {
        if (job(id).state() != FleetTask.State.DONE) {
            throw new Refusal(Refusal.Code.WRONG_STATE, "The job has not ended with a result.");
        }
        Order order = temporal.describe(id).flatMap(statusReader::order).orElseThrow(() -> Refusal.notFound("job"));
        try (Scratch scratch = Scratch.create(home)) {
            String returned = orders.returned(orders.receipt(id));
            if (order.kind() == Order.Kind.JOB) {
                orders.openResult(returned, order.parcel(), scratch.root().resolve("run"), home);
            }
            return orders.exchange().open(returned);
        } catch (IOException e) {
            LOG.warn("The evidence of {} cannot be had.", id, e);
            throw new Refusal(Refusal.Code.WRONG_STATE, "The job's evidence cannot be had. " + e.getMessage());
        }
    }

    @Override
    public FleetTask cancel(String id) {
        temporal.terminate(job(id).id(), "Its sender cancelled it.");
        return job(id);
    }

    @Override
    public void close() {
        workflows.shutdownNow();
        temporal.close();
    }
}
