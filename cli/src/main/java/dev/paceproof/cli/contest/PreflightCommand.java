package dev.paceproof.cli.contest;

import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.PreflightPage;
import dev.paceproof.cli.options.SandboxFlag;
import dev.paceproof.engine.sandbox.Jail;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "preflight",
        description = "Runs a campaign's gates on a patch, here, with no server. Exits 0 when it passes, else 3.",
        footer = "%nExample:%n  paceproof preflight campaign.yaml my.patch")
public final class PreflightCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            index = "0",
            paramLabel = "CAMPAIGN_FILE",
            description = "The operator's file, or the one that `campaign fetch` wrote.")
    private Path campaign;

    @Parameters(index = "1", paramLabel = "PATCH", description = "From git diff, git format-patch or diff -ruN.")
    private Path patch;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private SandboxFlag sandbox;

    public PreflightCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Preflight result = Preflight.of(
                CampaignFile.readAtHome(campaign),
                patch,
                context.home(),
                () -> Jail.require(context.home(), sandbox.unsandboxedAllowed));
        context.show(json, result, () -> PreflightPage.of(result));
        return result.accepted() ? 0 : 3;
    }
}
