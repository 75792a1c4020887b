package dev.paceproof.trial.compare;

import dev.paceproof.core.input.InputException;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.Workload;
import dev.paceproof.core.trial.Failure;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.workload.Planner;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Gives both sides of a block the same prompts. Their lengths are fitted to the baseline's tokenizer; only when the
 * candidate opens the trial does its tokenizer serve, for that one block.
 */
final class BlockPrompts {
    private final Workload workload;
    private @Nullable Planner fromBaseline;
    private @Nullable Planner forBlock;

    BlockPrompts(Workload workload) {
        this.workload = workload;
    }

    void beginBlock() {
        forBlock = fromBaseline;
    }

    Planner planner(Side side, Server server, Capabilities engine) throws LaunchFailed, InterruptedException {
        if (fromBaseline == null && side.name().equals(Side.BASELINE)) {
            fromBaseline = fit(server, engine);
        }
        if (forBlock == null) {
            forBlock = fromBaseline != null ? fromBaseline : fit(server, engine);
        }
        return forBlock;
    }

    private Planner fit(Server server, Capabilities engine) throws LaunchFailed, InterruptedException {
        try {
            return Planner.fit(workload, server, engine).withScriptedHistory();
        } catch (IOException | InputException e) {
            throw new LaunchFailed(Failure.Kind.REQUEST, "cannot take the workload: " + e.getMessage(), null);
        }
    }
}
