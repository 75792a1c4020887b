package dev.paceproof.fleet.temporal;

import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Runs for as long as a worker is set aside, with the reason in its memo. Its worker ends it. */
@WorkflowInterface
public interface AsideWorkflow {
    String MEMO = "reason";

    @WorkflowMethod
    void hold();

    static String id(WorkerName worker) {
        return "aside-" + worker.identity();
    }

    final class Steps implements AsideWorkflow {
        @Override
        public void hold() {
            Workflow.await(() -> false);
        }
    }
}
