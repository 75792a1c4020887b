package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.read.AblationKeys;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ablate",
        description = "Launches each of many variants once, and proves the best against the baseline.",
        footer = {
            "%nExit status: 0 with a winner; 1 without; 2 a wrong call; 5 Paceproof itself failed.",
            "%nExample:",
            "  paceproof ablate flags.yaml --dry-run"
        })
public final class AblateCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", description = "A YAML or JSON spec. Flags override it. See docs/ablate.md.")
    private Path file;

    @Mixin
    private final KeyFlags own = new KeyFlags(AblationKeys.TOP.keys());

    @Option(names = "--screen", description = "Stop after one launch of each variant, with no winner.")
    private boolean screen;

    @Mixin
    private JobFlags flags;

    public AblateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (screen && own.has(AblationKeys.FINALISTS)) {
            throw new InputException("--screen stops before there are finalists. Leave out --screen, or --finalists.");
        }
        return flags.run(context, Job.ABLATE, file, settings -> {
            own.applyTo(settings);
            settings.override(AblationKeys.FINALISTS, "--screen", screen ? 0 : null);
        });
    }
}
