package dev.paceproof.cli.contest;

import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.options.Context;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.input.TextFiles;
import dev.paceproof.core.input.Value;
import dev.paceproof.core.spec.ServerUrls;
import dev.paceproof.engine.process.SystemText;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server a command speaks to. */
final class ServerFlags {
    @Option(
            names = {"--server", "--url"},
            paramLabel = "URL",
            description = "Default: PACEPROOF_SERVER, else the server on this state folder.")
    private @Nullable String server;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description =
                    "The operator's token. Default: PACEPROOF_TOKEN, else that of the server on this state folder.")
    private @Nullable Path tokenFile;

    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    boolean json;

    /** This machine's token is only ever sent to this machine's server. */
    Client client(Context context, boolean asOperator) {
        String own =
                SystemText.ofFile(Serving.urlFile(context.home()).toString()).strip();
        String named = server != null
                ? server
                : context.environment()
                        .getOrDefault("PACEPROOF_SERVER", own.isEmpty() ? "127.0.0.1:" + Serving.USUAL_PORT : own);
        String url =
                ServerUrls.parse(Value.ofFlag("--server", named)).toString().replaceFirst("/+$", "");
        String token = tokenFile != null
                ? TextFiles.read(tokenFile, 4096)
                : context.environment()
                        .getOrDefault(
                                "PACEPROOF_TOKEN",
                                url.replace("//localhost:", "//127.0.0.1:").equals(own)
                                        ? SystemText.ofFile(Installation.tokenFile(context.home())
                                                .toString())
                                        : "");
        if (!token.strip().matches("[!-~]*")) {
            throw new InputException(
                    "The token must be one word. Copy it from server/token in the server's state folder.");
        }
        return new Client(url, asOperator ? token.strip() : "");
    }
}
