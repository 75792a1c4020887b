package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.spec.Job;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "qualify",
        description = "Qualifies a build for release, against one or several references.",
        footer = {
            "%nExit status: 0 qualified; 1 slower or past a target; 2 a wrong call; 3 incorrect; 4 inconclusive;",
            "5 invalid.",
            "%nExample:",
            "  paceproof qualify release.yaml --out ./evidence"
        })
public final class QualifyCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "A YAML or JSON spec. Flags override it. See docs/qualify.md.")
    private Path file;

    @Mixin
    private JobFlags flags;

    public QualifyCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        return flags.run(context, Job.QUALIFY, file, _ -> {});
    }
}
