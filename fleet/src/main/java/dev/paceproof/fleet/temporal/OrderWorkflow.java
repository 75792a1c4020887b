package dev.paceproof.fleet.temporal;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/** Sees one order through, however many workers are lost on the way. */
@WorkflowInterface
public interface OrderWorkflow {
    @WorkflowMethod
    Receipt deliver(Order order);

    /** Running workflows are replayed through this code, so a change to its steps needs {@code Workflow.getVersion}. */
    final class Steps implements OrderWorkflow {
        private static final int MAX_ATTEMPTS = 5;

        /** An entry that breaks whatever host it runs on must not get to the whole fleet. */
        private static final int MAX_FAILED_HOSTS = 2;

        @Override
        public Receipt deliver(Order order) {
            HostActivity host = Workflow.newActivityStub(
                    HostActivity.class,
                    ActivityOptions.newBuilder()
                            .setTaskQueue(Queues.of(order))
                            .setStartToCloseTimeout(Duration.ofDays(14))
                            .setHeartbeatTimeout(Duration.ofMillis(order.lostAfterMs()))
                            .setRetryOptions(RetryOptions.newBuilder()
                                    .setInitialInterval(Duration.ofSeconds(1))
                                    .setBackoffCoefficient(4)
                                    .setMaximumAttempts(MAX_ATTEMPTS)
                                    .build())
                            .build());
            int failedHosts = 0;
            while (true) {
                Receipt receipt = host.carryOut(order);
                if (receipt.status() != Receipt.Status.DECLINED
                        && (receipt.status() != Receipt.Status.HOST_FAILED || ++failedHosts == MAX_FAILED_HOSTS)) {
                    return receipt;
                }
            }
        }
    }
}
