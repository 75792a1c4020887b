package dev.paceproof.cli.contest;

import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.SandboxFlag;
import dev.paceproof.cli.runs.RunKinds;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.input.Value;
import dev.paceproof.server.Dashboard;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Runs campaigns, with their API and dashboard. It needs no set-up.",
        footer = "%nExample:%n  paceproof serve --port 8321")
public final class ServeCommand implements Callable<Integer> {
    private final Context context;
    private final RunKinds kinds;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen. Default: 127.0.0.1.")
    private String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes a free one. Default: " + Serving.USUAL_PORT + ".")
    private String port = Integer.toString(Serving.USUAL_PORT);

    @Option(
            names = "--registry",
            paramLabel = "HOST/REPOSITORY",
            description = "Push images here. Default: an OCI layout in the state folder.")
    private @Nullable String registry;

    @Option(
            names = "--rate-limit",
            paramLabel = "N",
            description =
                    "Requests a second from one address; a write counts as ten. Default: " + Serving.USUAL_RATE + ".")
    private String rate = Integer.toString(Serving.USUAL_RATE);

    @Mixin
    private SandboxFlag sandbox;

    public ServeCommand(Context context, RunKinds kinds) {
        this.context = context;
        this.kinds = kinds;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (registry != null && !registry.matches("[A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?/[a-z0-9][a-z0-9._/-]*")) {
            throw new InputException(
                    "--registry must be HOST/REPOSITORY, with no tag, such as registry.example/engines.");
        }
        Dashboard.Options options = new Dashboard.Options(
                host,
                Value.ofFlag("--port", port).integer(0, 65_535),
                Value.ofFlag("--rate-limit", rate).integer(1, 1_000_000));
        try (Serving serving = new Serving(context, kinds, options, registry, sandbox.unsandboxedAllowed)) {
            context.out()
                    .println("Paceproof is at " + serving.url() + ". The operator's token is in "
                            + Installation.tokenFile(context.home()) + ".");
            serving.awaitStop();
            return 0;
        }
    }
}
