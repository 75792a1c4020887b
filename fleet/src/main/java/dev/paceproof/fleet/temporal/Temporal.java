package dev.paceproof.fleet.temporal;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Timestamp;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowServiceException;
import io.temporal.common.converter.DataConverter;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A connection to Temporal, whose outages come out as {@link Unavailable}. */
public final class Temporal implements AutoCloseable {
    private static final long ANSWER_WAIT_S = 10;

    private final WorkflowServiceStubs stubs;
    private final WorkflowClient client;

    /** A wrong address, namespace or login is an {@link InputException}. */
    public Temporal(TemporalAddress address, String identity) {

        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget("dns:///" + address.target())
                .setConnectionBackoffResetFrequency(Duration.ofSeconds(2));
        Optional.ofNullable(address.tls()).ifPresent(tls -> options.setSslContext(tls.context()));
        Optional.ofNullable(address.apiKey()).ifPresent(key -> options.addApiKey(() -> key));
        stubs = WorkflowServiceStubs.newServiceStubs(options.build());
        client = WorkflowClient.newInstance(
                stubs,
                WorkflowClientOptions.newBuilder()
                        .setNamespace(address.namespace())
                        .setIdentity(identity)
                        .build());
        try {
            service()
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(address.namespace())
                            .build());
        } catch (StatusRuntimeException e) {
            close();
            throw new InputException(
                    address
                            + switch (e.getStatus().getCode()) {
                                case NOT_FOUND ->
                                    " has no namespace " + Format.quoted(address.namespace())
                                            + ". Create it, or name another with --temporal-namespace.";
                                case UNAUTHENTICATED, PERMISSION_DENIED ->
                                    " refuses this client. Check PACEPROOF_TEMPORAL_API_KEY and --temporal-cert.";
                                default ->
                                    " cannot be reached ("
                                            + String.valueOf(requireNonNullElse(e.getCause(), e)
                                                            .getMessage())
                                                    .lines()
                                                    .findFirst()
                                                    .orElse("")
                                            + "). Check --temporal, and its TLS flags.";
                            },
                    e);
        }
    }

    public WorkflowClient client() {
        return client;
    }

    public String namespace() {
        return client.getOptions().getNamespace();
    }

    /** For one call, which is not retried. */
    public WorkflowServiceGrpc.WorkflowServiceBlockingStub service() {
        return stubs.blockingStub().withDeadlineAfter(ANSWER_WAIT_S, TimeUnit.SECONDS);
    }

    public static <T> T ask(Supplier<T> call) {
        try {
            return call.get();
        } catch (StatusRuntimeException | WorkflowServiceException e) {
            throw new Unavailable("Temporal", e);
        }
    }

    /** Nothing for a workflow that never was, or that Temporal no longer keeps. */
    public Optional<DescribeWorkflowExecutionResponse> describe(String id) {
        return ask(() -> {
            try {
                return Optional.of(service()
                        .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                                .setNamespace(namespace())
                                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(id))
                                .build()));
            } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    /** Does nothing to one that is not running. */
    public void terminate(String id, String reason) {
        ask(() -> {
            try {
                client.newUntypedWorkflowStub(id).terminate(reason);
                return true;
            } catch (WorkflowNotFoundException _) {
                return false;
            }
        });
    }

    public DataConverter converter() {
        return client.getOptions().getDataConverter();
    }

    public <T> Optional<T> remembered(Memo memo, String key, Class<T> type) {
        return Optional.ofNullable(memo.getFieldsMap().get(key))
                .map(payload -> converter().fromPayload(payload, type, type));
    }

    public static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos()).truncatedTo(ChronoUnit.MILLIS);
    }

    /** For workflows' code, whose first run loads many classes, on a host that may be busy. */
    public static WorkerOptions forWorkflows() {
        return WorkerOptions.newBuilder()
                .setDefaultDeadlockDetectionTimeout(8000)
                .setMaxConcurrentWorkflowTaskPollers(2)
                .build();
    }

    @Override
    public void close() {
        stubs.shutdownNow();
    }
}
