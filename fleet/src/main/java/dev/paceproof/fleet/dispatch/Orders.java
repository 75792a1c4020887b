package dev.paceproof.fleet.dispatch;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.work.Dispatcher;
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
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts orders' workflows, and waits for them. */
record Orders(Temporal temporal, BlobStore exchange, Duration lostAfter) {
    private static final Logger LOG = LoggerFactory.getLogger(Orders.class);

    /** Starts a trial. Its title names a later judge, since older workers of its class leave it waiting. */
    void start(Dispatcher.Ticket ticket, Order.Kind kind, int judgeVersion, byte[] parcel) throws IOException {
        String title = ticket.title() + (judgeVersion > 1 ? " (needs judge " + judgeVersion + ")" : "");
        start(
                ticket,
                new Order(kind, ticket.hardware(), title, exchange.put(parcel), lostAfter.toMillis(), judgeVersion));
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

    byte[] returned(Receipt receipt) throws IOException {
        if (receipt.parcel() == null) {
            throw new IOException(receipt.worker() + " refused it: " + receipt.problem());
        }
        return exchange.get(receipt.parcel());
    }

    /** Blocks, and gives what the worker sent back. */
    byte[] await(Dispatcher.Ticket ticket) throws IOException {
        return returned(receipt(ticket.id()));
    }
}
