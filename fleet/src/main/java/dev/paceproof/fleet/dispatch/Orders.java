package dev.paceproof.fleet.dispatch;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.work.Dispatcher;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.fleet.parcel.ResultParcel;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.OrderWorkflow;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Receipt;
import dev.paceproof.fleet.temporal.Temporal;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TimeoutFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts orders' workflows, and waits for them. */
record Orders(Temporal temporal, BlobStore exchange, Duration lostAfter) {
    private static final Logger LOG = LoggerFactory.getLogger(Orders.class);

    /** Starts a trial. Its title names a later judge, since older workers of its class leave it waiting. */
    void start(Dispatcher.Ticket ticket, Order.Kind kind, int judgeVersion, String parcel) throws IOException {
        String title = ticket.title() + (judgeVersion > 1 ? " (needs judge " + judgeVersion + ")" : "");
        start(ticket, new Order(kind, ticket.hardware(), title, parcel, lostAfter.toMillis(), judgeVersion));
    }

    void startBuild(Dispatcher.Ticket ticket, byte[] parcel) throws IOException {
        start(
                ticket,
                new Order(
                        Order.Kind.BUILD,
                        ticket.hardware(),
                        ticket.title(),
                        exchange.put(parcel),
                        lostAfter.toMillis(),
                        null));
    }

    /** An order whose id is running, or has succeeded, is left as it is: that is what makes a restart safe. */
    private void start(Dispatcher.Ticket ticket, Order order) {
        OrderWorkflow workflow = temporal.client()
                .newWorkflowStub(
                        OrderWorkflow.class,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Queues.ORDERS)
                                .setWorkflowId(ticket.id())
                                .setWorkflowIdReusePolicy(
                                        WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
                                .setMemo(Map.of(Order.MEMO, order))
                                .build());
        Temporal.ask(() -> {
            try {
                return WorkflowClient.start(workflow::deliver, order);
            } catch (WorkflowExecutionAlreadyStarted e) {
                return e.getExecution();
            }
        });
        LOG.info("Order {} is queued for the class {}: {}", ticket.id(), order.hardware(), order.title());
    }

    /** Blocks until the order has ended. */
    Receipt receipt(String id) throws IOException {
        try {
            return Temporal.ask(
                    () -> temporal.client().newUntypedWorkflowStub(id).getResult(Receipt.class));
        } catch (WorkflowFailedException e) {
            throw new IOException("No worker could do it. " + why(e), e);
        }
    }

    private static String why(Throwable failure) {
        return switch (failure) {
            case ApplicationFailure own -> own.getOriginalMessage();
            case TimeoutFailure _ -> "The last one fell silent.";
            default -> failure.getCause() == null ? "It was stopped in Temporal." : why(failure.getCause());
        };
    }

    /** The blob that the worker sent back. */
    String returned(Receipt receipt) throws IOException {
        if (receipt.parcel() == null) {
            throw new IOException(receipt.worker() + " refused it: " + receipt.problem());
        }
        return receipt.parcel();
    }

    /** Blocks, and gives what the worker sent back. */
    String await(Dispatcher.Ticket ticket) throws IOException {
        return returned(receipt(ticket.id()));
    }

    /** Both are blobs. */
    RunFolder openResult(String returned, String sent, Path folder, Home home) throws IOException {
        try (InputStream result = exchange.open(returned);
                InputStream trial = exchange.open(sent)) {
            return ResultParcel.open(result, trial, folder, home);
        }
    }
}
