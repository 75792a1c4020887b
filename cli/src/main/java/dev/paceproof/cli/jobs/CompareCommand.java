package dev.paceproof.cli.jobs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.KeyFlags;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.CampaignReader;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.PolicyKeys;
import java.io.IOException;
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
            "%nExit status: 0 faster, not slower or correct; 1 slower, equivalent or over budget; 2 a wrong call;",
            "3 incorrect; 4 inconclusive or screened; 5 invalid.",
            "%nExample:",
            "  paceproof compare --baseline 'llama-server -m a.gguf --port {port} -t 1' \\",
            "                    --candidate 'llama-server -m a.gguf --port {port} -t 2'"
        })
public final class CompareCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "A YAML or JSON spec. Flags override it.")
    private @Nullable Path file;

    @Mixin
    private final KeyFlags sides = new KeyFlags(JobKeys.SIDE_FLAGS);

    @Mixin
    private final KeyFlags sources = new KeyFlags(JobKeys.SOURCE_FLAGS);

    @Option(
            names = "--quick",
            description =
                    "Take a first look: one launch a side, and one to score. The verdict is screened or incorrect, and `resume` makes a proof of it.")
    private boolean quick;

    @Mixin
    private JobFlags flags;

    public CompareCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (file != null
                && CampaignReader.isCampaign(Settings.of(file))
                && !sides.has(JobKeys.CANDIDATE_COMMAND)
                && !sources.has(JobKeys.CANDIDATE_REF)) {
            Path patch = sources.path(JobKeys.CANDIDATE_PATCH);
            if (patch == null || sources.has(JobKeys.BASELINE_REF)) {
                throw new InputException(
                        file
                                + " has a source and no candidate. Give --patch FILE alone, or --candidate-ref, or a candidate with a ref or a patch.");
            }
            if (quick) {
                throw new InputException(
                        "--quick is for a comparison, and a campaign's file rehearses a whole round. Leave it out.");
            }
            return flags.rehearse(context, file, patch);
        }
        return flags.run(context, Job.COMPARE, file, settings -> {
            sides.applyTo(settings);
            sources.applyTo(settings);
            settings.override(PolicyKeys.QUICK, "--quick", quick ? true : null);
        });
    }
}
