package dev.paceproof.fleet.dispatch;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.fleet.temporal.AsideWorkflow;
import dev.paceproof.fleet.temporal.Order;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Receipt;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.WorkerName;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.enums.v1.TaskQueueType;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflowservice.v1.DescribeTaskQueueRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the state of workers and orders from Temporal, which alone has it. */
record FleetStatusReader(Orders orders, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(FleetStatusReader.class);

    /** Temporal hears from a poller about once a minute, and remembers one for five. */
    private static final Duration SILENT_AFTER = Duration.ofSeconds(90);

    private static final int MAX_TASKS = 2 * TemporalDispatcher.MAX_ORDERS;

    private Temporal temporal() {
        return orders.temporal();
    }

    FleetStatus status() {
        List<FleetTask> tasks = Temporal.ask(() -> temporal()
                        .service()
                        .listWorkflowExecutions(ListWorkflowExecutionsRequest.newBuilder()
                                .setNamespace(temporal().namespace())
                                .setQuery("TaskQueue = '" + Queues.ORDERS + "' AND ExecutionStatus = 'Running'")
                                .setPageSize(MAX_TASKS)
                                .build()))
                .getExecutionsList()
                .stream()
                .flatMap(info -> task(info.getExecution().getWorkflowId()).stream())
                .filter(task -> !task.state().ended())
                .sorted(Comparator.comparing(FleetTask::sentAt))
                .toList();
        List<FleetStatus.Worker> workers = Temporal.ask(() -> temporal()
                        .service()
                        .describeTaskQueue(DescribeTaskQueueRequest.newBuilder()
                                .setNamespace(temporal().namespace())
                                .setTaskQueue(TaskQueue.newBuilder().setName(Queues.HOSTS))
                                .setTaskQueueType(TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW)
                                .build()))
                .getPollersList()
                .stream()
                .flatMap(poller -> WorkerName.parse(poller.getIdentity())
                        .map(name -> worker(name, Temporal.instant(poller.getLastAccessTime()), tasks))
                        .stream())
                .sorted(Comparator.comparing(FleetStatus.Worker::hardware).thenComparing(FleetStatus.Worker::name))
                .toList();
        return FleetStatus.of(workers, tasks);
    }

    private FleetStatus.Worker worker(WorkerName name, Instant lastSeen, List<FleetTask> tasks) {
        Optional<String> reason = temporal()
                .describe(AsideWorkflow.id(name))
                .map(DescribeWorkflowExecutionResponse::getWorkflowExecutionInfo)
                .filter(info -> info.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING)
                .flatMap(info -> temporal().remembered(info.getMemo(), AsideWorkflow.MEMO, String.class));
        FleetStatus.Worker.State state;
        if (tasks.stream()
                .anyMatch(task ->
                        name.name().equals(task.worker()) && name.hardware().equals(task.hardware()))) {
            state = FleetStatus.Worker.State.BUSY;
        } else if (lastSeen.plus(SILENT_AFTER).isBefore(clock.instant())) {
            state = FleetStatus.Worker.State.SILENT;
        } else {
            state = reason.isPresent() ? FleetStatus.Worker.State.SET_ASIDE : FleetStatus.Worker.State.IDLE;
        }
        return new FleetStatus.Worker(name.name(), name.hardware(), name.roles(), state, reason.orElse(null), lastSeen);
    }

    Optional<Order> order(DescribeWorkflowExecutionResponse found) {
        return temporal().remembered(found.getWorkflowExecutionInfo().getMemo(), Order.MEMO, Order.class);
    }

    Optional<FleetTask> task(String id) {
        return temporal()
                .describe(id)
                .flatMap(found -> order(found).map(order -> {
                    Now now = switch (found.getWorkflowExecutionInfo().getStatus()) {
                        case WORKFLOW_EXECUTION_STATUS_RUNNING ->
                            running(found.getPendingActivitiesList().stream()
                                    .findFirst()
                                    .orElse(PendingActivityInfo.getDefaultInstance()));
                        case WORKFLOW_EXECUTION_STATUS_TERMINATED, WORKFLOW_EXECUTION_STATUS_CANCELED ->
                            new Now(FleetTask.State.CANCELLED, null, 1, null, null);
                        default -> ended(id);
                    };
                    return new FleetTask(
                            id,
                            order.title(),
                            order.hardware(),
                            order.role(),
                            now.state(),
                            now.worker(),
                            now.attempt(),
                            Temporal.instant(found.getWorkflowExecutionInfo().getStartTime()),
                            now.progress(),
                            now.problem());
                }));
    }

    private record Now(
            FleetTask.State state,
            @Nullable String worker,
            int attempt,
            FleetTask.@Nullable Beat progress,
            @Nullable String problem) {}

    private Now running(PendingActivityInfo activity) {
        Failure failure = activity.getLastFailure();
        String problem = !activity.hasLastFailure()
                ? null
                : failure.hasTimeoutFailureInfo() ? "A worker fell silent." : failure.getMessage();
        int attempt = Math.max(1, activity.getAttempt());
        if (activity.getState() != PendingActivityState.PENDING_ACTIVITY_STATE_STARTED) {
            return new Now(FleetTask.State.QUEUED, null, attempt, null, problem);
        }
        // Until its first beat, an attempt shows the last one of the attempt before.
        boolean heard = activity.hasHeartbeatDetails()
                && !Temporal.instant(activity.getLastHeartbeatTime())
                        .isBefore(Temporal.instant(activity.getLastStartedTime()));
        return new Now(
                FleetTask.State.RUNNING,
                WorkerName.parse(activity.getLastWorkerIdentity())
                        .map(WorkerName::name)
                        .orElse(null),
                attempt,
                heard
                        ? temporal()
                                .converter()
                                .fromPayloads(
                                        0,
                                        Optional.of(activity.getHeartbeatDetails()),
                                        FleetTask.Beat.class,
                                        FleetTask.Beat.class)
                        : null,
                problem);
    }

    private Now ended(String id) {
        try {
            Receipt receipt = orders.receipt(id);
            return new Now(
                    receipt.parcel() == null ? FleetTask.State.REFUSED : FleetTask.State.DONE,
                    receipt.worker(),
                    1,
                    receipt.progress(),
                    receipt.problem());
        } catch (IOException e) {
            // The worker logs it as an error, once. Here it recurs whenever someone asks about the order.
            LOG.debug("Order {} has failed.", id, e);
            return new Now(FleetTask.State.FAILED, null, 1, null, e.getMessage());
        }
    }
}
