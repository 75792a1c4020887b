package dev.paceproof.cli.compare;

import dev.paceproof.cli.options.CheckFlags;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.OutputFlags;
import dev.paceproof.cli.options.WorkloadFlags;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.input.Settings;
import dev.paceproof.core.spec.CompareSpecReader;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.compare.TrialPlan;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compares a candidate with a baseline, and gives a verdict.",
        footer = {
            "%nExit status: 0 faster or not slower; 1 slower, equivalent or over budget; 2 a wrong call;",
            "3 incorrect; 4 inconclusive; 5 invalid.",
            "%nExample:",
            "  paceproof compare --baseline 'llama-server -m a.gguf --port {port} -t 1' \\",
            "                    --candidate 'llama-server -m a.gguf --port {port} -t 2'"
        })
public final class CompareCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "A YAML or JSON spec. Flags override it.")
    private @Nullable Path file;

    @Mixin
    private SideFlags sides;

    @Option(names = "--dry-run", description = "Check everything, show the plan, and start nothing.")
    private boolean dryRun;

    @Mixin
    private OutputFlags output;

    @Mixin
    private PolicyFlags policy;

    @Mixin
    private CheckFlags checks;

    @Mixin
    private WorkloadFlags workload;

    public CompareCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = Settings.of(file);
        sides.applyTo(settings);
        policy.applyTo(settings);
        workload.applyTo(settings);
        checks.applyTo(settings);
        if (!dryRun) {
            CompareSpecReader.seed(settings, RunHeader.drawSeed());
        }
        TrialSpec spec = CompareSpecReader.read(settings, context.environment(), Planner::isTimedTrace);
        CompareSession session = new CompareSession(context);
        if (dryRun) {
            TrialPlan plan = session.plan(spec, file);
            context.show(output.json, plan, () -> PlanPage.of(plan));
            return 0;
        }
        return session.conclude(session.run(spec, file, output.out, !output.json), output.json);
    }
}
