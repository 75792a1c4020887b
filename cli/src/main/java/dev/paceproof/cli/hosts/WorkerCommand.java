package dev.paceproof.cli.hosts;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.cli.backends.BucketFlags;
import dev.paceproof.cli.backends.Setting;
import dev.paceproof.cli.backends.TemporalFlags;
import dev.paceproof.cli.demo.Examples;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.image.SandboxTrouble;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.fleet.s3.Bucket;
import dev.paceproof.fleet.temporal.Temporal;
import dev.paceproof.fleet.temporal.TemporalAddress;
import dev.paceproof.fleet.temporal.WorkerName;
import dev.paceproof.fleet.worker.ControlRun;
import dev.paceproof.fleet.worker.FleetWorker;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.CampaignReader;
import dev.paceproof.spec.read.JobReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "worker",
        description = "Builds and measures for a server's fleet. It needs the sandbox, and no database or signing key.",
        footer = {
            "%nEach flag has a variable: --s3-endpoint is PACEPROOF_S3_ENDPOINT.",
            "%nExample:",
            "  paceproof worker --class h100 --temporal temporal.internal:7233 --s3 s3://paceproof"
        })
public final class WorkerCommand implements Callable<Integer> {

    private final Context context;

    @Option(
            names = "--class",
            paramLabel = "NAME",
            description = "The hardware class that it serves. Default: default.")
    private @Nullable String hardware;

    @Option(names = "--worker-name", paramLabel = "NAME", description = "Its own in the fleet. Default: the host's.")
    private @Nullable String name;

    @Option(names = "--only", paramLabel = "builds|trials", description = "Default: both, one at a time.")
    private @Nullable String only;

    @Option(
            names = "--control",
            paramLabel = "FILE",
            description = "A comparison whose baseline is the host's control run. Default: the simulator.")
    private @Nullable String control;

    @Option(
            names = "--control-drift",
            paramLabel = "PERCENT",
            description = "How far two of its launches may differ. Default: 25%%.")
    private @Nullable String drift;

    @Option(
            names = "--control-every",
            paramLabel = "TIME",
            description = "How old a pass may be when a trial starts. Default: 1h.")
    private @Nullable String every;

    @Mixin
    private TemporalFlags temporal;

    @Mixin
    private BucketFlags bucket;

    public WorkerCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        WorkerName who = new WorkerName(
                Setting.of(context, "--worker-name", name)
                        .map(CampaignReader::fleetName)
                        .orElseGet(() -> Hosts.describe().name().replaceAll("[^\\w.-]", "-")),
                Setting.of(context, "--class", hardware)
                        .map(CampaignReader::fleetName)
                        .orElse(CampaignRules.USUAL_HARDWARE),
                Setting.of(context, "--only", only)
                        .map(value -> List.of(value.choice(Role.class)))
                        .orElse(List.of(Role.values())));
        TemporalAddress address =
                temporal.address(context).orElseThrow(() -> Setting.missing("A worker", "--temporal"));
        ControlRun controlRun = controlRun();
        Jail jail = Jail.find(context.home())
                .orElseThrow(() -> new InputException(
                        "A worker runs strangers' code, and there is no sandbox here. " + SandboxTrouble.explain()));
        Stream.of("PACEPROOF_DATABASE", "PGPASSWORD", "PACEPROOF_TOKEN")
                .filter(context.environment()::containsKey)
                .forEach(variable -> context.say(
                        "warning: " + variable + " is set. A worker has no use for it, so keep it off this host."));
        // Not a constant, which would load Logback for this command's help.
        Logger log = LoggerFactory.getLogger(FleetWorker.class);
        try (Temporal connection = new Temporal(address, who.identity());
                Bucket store = bucket.open(context).orElseThrow(() -> Setting.missing("A worker", "--s3"));
                FleetWorker worker = new FleetWorker(new FleetWorker.Setup(
                        who,
                        connection,
                        store.exchange(),
                        controlRun,
                        context.home(),
                        jail,
                        context.clock(),
                        log::info))) {
            log.info("The worker {} of Paceproof {} has started.", who.name(), Context.version());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> log.info("The worker is stopping."), "shutdown"));
            worker.serve();
            return 0;
        }
    }

    private ControlRun controlRun() {
        Path file = Setting.of(context, "--control", control)
                .map(Value::path)
                .orElseGet(() -> Examples.simulated(context).write("control"));
        Supplier<TrialSpec> spec = () -> {
            Settings settings = Settings.of(file);
            new JobReader(Job.COMPARE).seed(settings, RunHeader.drawSeed());
            return new JobReader(Job.COMPARE).read(settings, context.environment(), context.datasets());
        };
        // A mistake in the file is the operator's to mend now, and no reason to set the host aside.
        requireNonNull(spec.get());
        return new ControlRun(
                spec,
                Setting.of(context, "--control-drift", drift)
                        .map(value -> value.share(1))
                        .orElse(0.25),
                Duration.ofMillis(Setting.of(context, "--control-every", every)
                        .map(Value::spanMs)
                        .orElse(3_600_000L)));
    }
}
