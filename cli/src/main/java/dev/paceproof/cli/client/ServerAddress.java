package dev.paceproof.cli.client;

import dev.paceproof.api.client.Client;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.backends.Setting;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.spec.read.ServerUrls;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server a command speaks to. */
public final class ServerAddress {
    public static final int DEFAULT_PORT = 8321;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Default: PACEPROOF_SERVER, else the server on this state folder.")
    private @Nullable String server;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description =
                    "The operator's token. Default: PACEPROOF_TOKEN, else that of the server on this state folder.")
    private @Nullable Path tokenFile;

    /** Tells this machine's other commands where its server is. */
    public static Path urlFile(Home home) {
        return Installation.folder(home).resolve("url");
    }

    public boolean given() {
        return server != null || tokenFile != null;
    }

    /** This machine's token is only ever sent to this machine's server. */
    public Client client(Context context, boolean asOperator) {
        String own = SystemText.ofFile(urlFile(context.home()).toString()).strip();
        String url = Setting.of(context, "--server", server)
                .map(ServerUrls::parse)
                .map(URI::toString)
                .orElse(own.isEmpty() ? "http://127.0.0.1:" + DEFAULT_PORT : own)
                .replaceFirst("/+$", "");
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
