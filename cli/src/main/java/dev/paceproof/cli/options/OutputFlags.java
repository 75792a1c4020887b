package dev.paceproof.cli.options;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a new run's result and evidence go. */
public final class OutputFlags {
    @Option(names = "--json", description = "Print the result as JSON, and nothing else, on standard output.")
    public boolean json;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The evidence folder. Default: a new one under PACEPROOF_HOME.")
    public @Nullable Path out;
}
