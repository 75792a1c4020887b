package dev.paceproof.cli.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.client.Client;
import dev.paceproof.api.client.ServerFailure;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.fleet.parcel.ResultParcel;
import dev.paceproof.fleet.parcel.TrialParcel;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.jobs.TrialPlan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A job that runs on a server's fleet, shown here as if it ran here. */
public record SentJob(
        Context context, Client client, @Nullable Path out, boolean json, Consumer<RunFolder> arrived) {
    public SentJob(Context context, Client client, @Nullable Path out, boolean json) {
        this(context, client, out, json, _ -> {});
    }

    public SentJob {
        if (out != null) {
            RunFolder.requireUnused(out);
        }
    }

    /** Gives the exit status. A signal cancels the job, so that a stopped script holds no host. */
    int run(TrialSpec spec, int judgeVersion, String hardware, boolean dryRun) throws InterruptedException {
        byte[] parcel;
        try {
            parcel = TrialParcel.ofJob(spec, judgeVersion).pack(context.home());
        } catch (IOException e) {
            throw new InputException("The job cannot be packed for the fleet: " + e.getMessage(), e);
        }
        boolean served = client.fleet().serves(hardware, Role.TRIALS);
        String id = client.sendJob(parcel, hardware, dryRun).id();
        context.say("Sent to the fleet as " + id + ". If this command is cut off: paceproof fleet fetch " + id);
        if (!served) {
            context.say("warning: No worker serves trials of the class " + hardware
                    + " now, so it waits. `paceproof fleet status` lists them.");
        }
        FleetTask ended;
        try (ShutdownHook _ = new ShutdownHook(() -> cancel(id))) {
            ended = follow(id);
        }
        return conclude(ended);
    }

    private void cancel(String id) {
        try {
            client.cancelJob(id);
            context.say("\nCancelled " + id + ".");
        } catch (InputException | ServerFailure | InterruptedException e) {
            context.say("\n" + id + " may still be running. Stop it with: paceproof fleet cancel " + id);
        }
    }

    public int fetch(String id) throws InterruptedException {
        return conclude(follow(id));
    }

    private FleetTask follow(String id) throws InterruptedException {
        try (StatusLine status = new StatusLine(context)) {
            String worker = "";
            int told = 0;
            for (FleetTask job = client.job(id); ; job = client.afterPause().job(id)) {
                FleetTask.Beat beat = job.progress();
                if (beat != null && job.worker() != null) {
                    if (!job.worker().equals(worker) || beat.noteCount() < told) {
                        status.keep((worker.isEmpty() ? "It runs on " : "It starts again on ") + job.worker() + ".");
                        worker = job.worker();
                        told = 0;
                    }
                    beat.notes().stream()
                            .skip(Math.max(0, beat.notes().size() - (beat.noteCount() - told)))
                            .forEach(status::keep);
                    told = beat.noteCount();
                }
                if (job.state().ended()) {
                    return job;
                }
                status.update(beat == null ? "waiting for a worker" : beat.doing());
            }
        }
    }

    private int conclude(FleetTask job) throws InterruptedException {
        if (job.state() == FleetTask.State.REFUSED) {
            throw new InputException("On " + job.worker() + ": " + job.problem());
        }
        if (job.state() != FleetTask.State.DONE) {
            return lost(job.id() + " is " + Json.word(job.state()) + ". " + requireNonNullElse(job.problem(), ""));
        }
        try (Scratch scratch = Scratch.create(context.home())) {
            Archives.unpack(new ByteArrayInputStream(client.jobEvidence(job.id())), scratch.root());
            if (!Files.exists(scratch.root().resolve(ResultParcel.EVIDENCE))) {
                TrialPlan plan = Json.MAPPER.readValue(scratch.root().resolve(ResultParcel.PLAN), TrialPlan.class);
                context.show(json, plan, () -> PlanPage.of(plan));
                return 0;
            }
            RunFolder run = context.runs().adopt(RunFolder.open(scratch.root().resolve(ResultParcel.EVIDENCE)), out);
            arrived.accept(run);
            return new TrialSession(context).adopt(run, json);
        } catch (IOException | InputException | ServerFailure | DamagedEvidenceException | JacksonException e) {
            return lost("The evidence was not brought back. " + e.getMessage() + " To try again: paceproof fleet fetch "
                    + job.id());
        }
    }

    private int lost(String sentence) {
        context.say("paceproof: " + sentence.strip());
        return Verdict.INVALID.exitStatus();
    }
}
