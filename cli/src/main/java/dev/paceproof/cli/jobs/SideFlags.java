package dev.paceproof.cli.jobs;

import dev.paceproof.spec.input.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name the two sides. */
final class SideFlags {
    @Option(
            names = "--baseline",
            paramLabel = "X",
            description = "A URL, or a command line in which {port} stands for a free port.")
    @Nullable
    String baseline;

    @Option(names = "--candidate", paramLabel = "X", description = "The same, for the changed engine.")
    @Nullable
    String candidate;

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            description = "How long a side may take to come up. Default: 30m; 10s for a URL.")
    @Nullable
    String startTimeout;

    void applyTo(Settings settings) {
        settings.override("baseline.command", "--baseline", baseline);
        settings.override("candidate.command", "--candidate", candidate);
        settings.override("engine.start_timeout", "--start-timeout", startTimeout);
    }
}
