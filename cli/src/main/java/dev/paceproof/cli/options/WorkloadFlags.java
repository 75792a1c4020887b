package dev.paceproof.cli.options;

import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the workload's keys, and {@code --api-key}, which is no key because a file must not need a secret. */
public final class WorkloadFlags {
    @Mixin
    private final KeyFlags keys = new KeyFlags(WorkloadKeys.SECTION.keys());

    @Option(
            names = "--api-key",
            paramLabel = "KEY",
            description = "Default: the variable " + WorkloadKeys.API_KEY_VARIABLE + ".")
    private @Nullable String apiKey;

    /** Lays the flags over the {@code workload} section. */
    public void applyTo(Settings settings) {
        keys.applyTo(settings);
        if (apiKey != null) {
            Map<String, String> headers = keys.entries(WorkloadKeys.HEADERS);
            headers.put("Authorization", "Bearer " + apiKey.strip());
            settings.overrideEntries(WorkloadKeys.HEADERS, "--header", headers);
        }
    }
}
