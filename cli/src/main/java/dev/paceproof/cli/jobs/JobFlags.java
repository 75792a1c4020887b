package dev.paceproof.cli.jobs;

import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.cli.client.ServerAddress;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.cli.options.PreflightPage;
import dev.paceproof.cli.options.SandboxFlag;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideNames;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.CampaignReader;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.trial.jobs.TrialPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that every job on a trial takes, and the way from them to a finished run. */
final class JobFlags {
    @Option(names = "--dry-run", description = "Check everything, show the plan, and start nothing.")
    private boolean dryRun;

    @Mixin
    private OutputFlags output;

    @Mixin
    private final KeyFlags name = new KeyFlags(List.of(JobKeys.NAME));

    @Option(
            names = "--fleet",
            paramLabel = "CLASS",
            description = "Run it on a worker of that class, by way of --server. See docs/fleet.md.")
    private @Nullable String fleet;

    @Mixin
    private ServerAddress server;

    @Mixin
    private SandboxFlag sandbox;

    @Mixin
    private final KeyFlags policy = KeyFlags.ofPolicy();

    @Mixin
    private final KeyFlags checks = KeyFlags.ofChecks();

    @Mixin
    private WorkloadFlags workload;

    /** Gives the exit status. The consumer lays the job's own flags over the file. */
    int run(Context context, Job job, @Nullable Path file, Consumer<Settings> ownFlags) throws InterruptedException {
        return run(
                context,
                job,
                file,
                ownFlags,
                UnaryOperator.identity(),
                RuleSets.RELEASED.latest().version());
    }

    /** A patch that the gates would reject is not built, and exits as {@code preflight} does. */
    int rehearse(Context context, Path file, Path patch) throws IOException, InterruptedException {
        Rehearsal rehearsal = new Rehearsal(context, file, patch, sandbox.unsandboxedAllowed);
        int judgeVersion = rehearsal.judgeVersion();
        Optional<Preflight> rejected = rehearsal.rejection();
        rejected.ifPresent(result -> context.show(output.json, result, () -> PreflightPage.of(result)));
        return rejected.isPresent()
                ? 3
                : run(context, Job.ROUND, file, _ -> {}, rehearsal::withCandidate, judgeVersion);
    }

    private int run(
            Context context,
            Job job,
            @Nullable Path file,
            Consumer<Settings> ownFlags,
            UnaryOperator<TrialSpec> complete,
            int judgeVersion)
            throws InterruptedException {
        Settings settings = settings(job, file, ownFlags);
        return start(context, complete.apply(read(context, job, settings)), judgeVersion, file, null, _ -> {});
    }

    /** Whether the job runs on this host. */
    boolean here() {
        return fleet == null;
    }

    /** The file under the flags, with a seed. */
    Settings settings(Job job, @Nullable Path file, Consumer<Settings> ownFlags) {
        if (fleet == null && server.given()) {
            throw new InputException(
                    "--server and --token-file go with --fleet CLASS. Add that, or leave them out to run here.");
        }
        Settings settings = Settings.of(file);
        ownFlags.accept(settings);
        name.applyTo(settings);
        policy.applyTo(settings);
        workload.applyTo(settings);
        checks.applyTo(settings);
        if (!dryRun) {
            new JobReader(job).seed(settings, RunHeader.drawSeed());
        }
        return settings;
    }

    TrialSpec read(Context context, Job job, Settings settings) {
        TrialSpec spec = new JobReader(job)
                .read(
                        settings,
                        job == Job.ROUND || fleet != null ? Map.of() : context.environment(),
                        context.datasets());
        return job != Job.COMPARE || settings.has(JobKeys.NAME) || settings.isOverridden(JobKeys.NAME)
                ? spec
                : new TrialSpec(
                        SideNames.ofComparison(
                                Secrets.mask(spec.side(Side.BASELINE)), Secrets.mask(spec.side(Side.CANDIDATE))),
                        spec.seed(),
                        spec.sides(),
                        spec.workload(),
                        spec.policy(),
                        spec.checks(),
                        spec.plan());
    }

    /**
     * Gives the exit status.
     *
     * @param usualOut where the evidence goes if no flag says
     * @param started hears of the run's folder once it is on this host
     */
    int start(
            Context context,
            TrialSpec spec,
            int judgeVersion,
            @Nullable Path file,
            @Nullable Path usualOut,
            Consumer<RunFolder> started)
            throws InterruptedException {
        Path out = output.out != null ? output.out : usualOut;
        if (fleet != null) {
            String hardware = CampaignReader.fleetName(Value.ofFlag("--fleet", fleet));
            return new SentJob(context, server.client(context, true), out, output.json, started)
                    .run(spec, judgeVersion, hardware, dryRun);
        }
        TrialSession session = new TrialSession(context, sandbox.unsandboxedAllowed);
        if (dryRun) {
            TrialPlan plan = session.plan(spec, file, out);
            context.show(output.json, plan, () -> PlanPage.of(plan));
            return 0;
        }
        return session.conclude(session.run(spec, judgeVersion, file, out, !output.json, started), output.json);
    }
}
