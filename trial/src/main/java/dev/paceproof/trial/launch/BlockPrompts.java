package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.workload.Planner;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives every side of a block the same prompts. Their lengths are fitted to the baseline's tokenizer, and the fit is
 * kept for a resumed run. Only when another side opens the trial does its tokenizer serve, for that one block.
 */
public final class BlockPrompts {
    public static final String FIT = "prompt-fit.json";

    private final TrialSpec spec;
    private final int riders;
    private final RunFolder folder;
    private final @Nullable Reference reference;
    private @Nullable Planner fromBaseline;
    private @Nullable Planner forBlock;

    BlockPrompts(TrialSpec spec, RuleSet rules, RunFolder folder, @Nullable Reference reference) {
        this.riders = BlockPlan.riders(spec, rules);
        this.spec = spec;
        this.reference = reference;
        this.folder = folder;
        if (folder.seals().names().contains(FIT)) {
            fromBaseline = Planner.restore(spec.workload(), folder.read(FIT, Planner.Fit.class))
                    .withScriptedHistory();
        }
    }

    public void beginBlock() {
        forBlock = fromBaseline;
    }

    Optional<RequestPlan> replay() {
        return Optional.ofNullable(reference)
                .map(saved -> new ListPlan(
                        saved.launch().requests(Phase.LOAD).stream()
                                .map(asked -> new PlannedRequest(
                                        asked.index(), asked.tier(), asked.prompt(), asked.maxTokens(), null, null))
                                .toList(),
                        requireNonNullElse(spec.workload().traffic().concurrency(), 1)));
    }

    Planner planner(Side side, Server server, Capabilities engine) throws LaunchFailed, InterruptedException {
        if (fromBaseline == null && side.name().equals(spec.baselineName())) {
            fromBaseline = fit(server, engine);
            folder.write(FIT, fromBaseline.fit());
            folder.seals().add(FIT);
        }
        if (forBlock == null) {
            forBlock = fromBaseline != null ? fromBaseline : fit(server, engine);
        }
        return forBlock;
    }

    private Planner fit(Server server, Capabilities engine) throws LaunchFailed, InterruptedException {
        try {
            Planner planner = Planner.fit(
                            spec.workload(),
                            server,
                            engine,
                            folder.header().seed(),
                            spec.plan() instanceof Qualification)
                    .withScriptedHistory();

            return riders == 0
                    ? planner
                    : planner.withRiders(
                            riders,
                            spec.checks().canaries().stream()
                                    .map(Task::question)
                                    .toList(),
                            server,
                            engine);
        } catch (IOException | InputException e) {
            if (e instanceof InputException unreadable && e.getCause() instanceof IOException) {
                // A dataset that cannot be read is no fault of the engine's.
                throw unreadable;
            }
            throw new LaunchFailed(Failure.Kind.REQUEST, "cannot take the workload: " + e.getMessage(), null);
        }
    }
}
