package dev.paceproof.fleet.worker;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.fleet.temporal.AsideWorkflow;
import dev.paceproof.fleet.temporal.Queues;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.WorkerName;
import dev.paceproof.trial.loop.Progress;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether this host may take work. Only the thread that has the host's turn changes it. */
final class WorkerHealth {
    private static final Duration LONGEST_ASIDE = Duration.ofMinutes(5);
    private static final int LONGEST_REASON = 2000;

    private final Temporal temporal;
    private final WorkerName name;
    private final ControlRun control;
    private final Home home;
    private final InstantSource clock;
    private volatile boolean aside;
    private volatile Instant checkedAt = Instant.MIN;

    WorkerHealth(Temporal temporal, WorkerName name, ControlRun control, Home home, InstantSource clock) {
        this.temporal = temporal;
        this.name = name;
        this.control = control;
        this.home = home;
        this.clock = clock;
    }

    boolean aside() {
        return aside;
    }

    boolean checkDue() {
        return clock.instant()
                .isAfter(checkedAt.plus(
                        aside ? Collections.min(List.of(control.every(), LONGEST_ASIDE)) : control.every()));
    }

    /** Makes a control run, tells the fleet, and says whether the host passed. */
    boolean check(Progress progress) throws IOException, InterruptedException {
        Optional<String> failure = control.failure(home, clock, new Progress() {
            @Override
            public void doing(String activity) {
                progress.doing("the host's control run, " + activity);
            }

            @Override
            public void note(String line) {
                doing(line);
            }
        });
        aside = failure.isPresent();
        checkedAt = clock.instant();
        Retry.until(progress, () -> failure.map(this::setAside).orElseGet(this::takeBack));
        progress.note(failure.map(why -> name.name() + " failed its control run, and is set aside. " + why)
                .orElse(name.name() + " passed its control run."));
        return !aside;
    }

    private boolean setAside(String why) {
        AsideWorkflow mark = temporal.client()
                .newWorkflowStub(
                        AsideWorkflow.class,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Queues.HOSTS)
                                .setWorkflowId(AsideWorkflow.id(name))
                                .setWorkflowIdConflictPolicy(
                                        WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
                                .setMemo(Map.of(AsideWorkflow.MEMO, Format.shortened(why, LONGEST_REASON)))
                                .build());
        Temporal.ask(() -> WorkflowClient.start(mark::hold));
        return false;
    }

    private boolean takeBack() {
        temporal.terminate(AsideWorkflow.id(name), "It passed its control run.");
        return true;
    }
}
