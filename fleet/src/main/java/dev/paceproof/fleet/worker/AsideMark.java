package dev.paceproof.fleet.worker;

import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.fleet.temporal.AsideWorkflow;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.WorkerName;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import java.util.Map;

/** Tells the fleet whether a worker is set aside. Either call may throw {@link Unavailable}. */
interface AsideMark {
    void set(String reason);

    void clear();

    /** The mark is a workflow that runs for as long as the worker is set aside. */
    record InTemporal(Temporal temporal, WorkerName name) implements AsideMark {
        private static final int MAX_REASON_CHARS = 2000;

        @Override
        public void set(String reason) {
            AsideWorkflow mark = temporal.client()
                    .newWorkflowStub(
                            AsideWorkflow.class,
                            WorkflowOptions.newBuilder()
                                    .setTaskQueue(Queues.HOSTS)
                                    .setWorkflowId(AsideWorkflow.id(name))
                                    .setWorkflowIdConflictPolicy(
                                            WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
                                    .setMemo(Map.of(AsideWorkflow.MEMO, Format.shortened(reason, MAX_REASON_CHARS)))
                                    .build());
            Temporal.ask(() -> WorkflowClient.start(mark::hold));
        }

        @Override
        public void clear() {
            temporal.terminate(AsideWorkflow.id(name), "It passed its control run.");
        }
    }
}
