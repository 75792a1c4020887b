package dev.paceproof.cli.client;

import dev.paceproof.api.client.Client;
import dev.paceproof.cli.options.Context;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a command that only speaks to a server. */
public final class ServerFlags {
    @Mixin
    private ServerAddress address;

    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    public boolean json;

    public Client client(Context context, boolean asOperator) {
        return address.client(context, asOperator);
    }
}
