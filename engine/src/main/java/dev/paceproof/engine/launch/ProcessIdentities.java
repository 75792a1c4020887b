package dev.paceproof.engine.launch;

import dev.paceproof.engine.identity.FileHashes;
import dev.paceproof.engine.identity.IgnoredVariables;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Describes running processes so that two launches can be compared.
 *
 * @param runner the program that runs the engine's image, whose own processes are left out
 * @param containerEnvironment stands in for that of a process which runs as root, and which an ordinary user cannot read
 */
record ProcessIdentities(
        ProcessTable table,
        FileHashes hashes,
        Placeholders placeholders,
        Secrets secrets,
        @Nullable Path runner,
        Supplier<Optional<Map<String, String>>> containerEnvironment) {
    List<ProcessIdentity> of(List<ProcessId> members) {
        return members.stream()
                .flatMap(member -> table.details(member.pid()).stream())
                .filter(details -> runner == null || !details.arguments().contains(runner.toString()))
                .map(this::describe)
                .toList();
    }

    private ProcessIdentity describe(ProcessTable.Details details) {
        Map<String, String> environment = Optional.ofNullable(details.environment())
                .or(containerEnvironment)
                .orElse(null);
        SortedMap<String, String> masked = null;
        if (environment != null) {
            masked = Secrets.maskEnvironment(environment);
            masked.remove(Watchdog.MARKER_NAME);
            masked.keySet().removeIf(IgnoredVariables::changesAtEachLaunch);
            if (runner != null) {
                masked.remove("HOSTNAME");
            }
            masked.replaceAll((_, value) -> clean(value));
        }
        return new ProcessIdentity(
                placeholders.restore(details.executable()),
                hash(details.image()),
                Secrets.maskArguments(details.arguments()).stream()
                        .map(this::clean)
                        .toList(),
                masked);
    }

    /** A wrapper may hand a secret on under a name that gives nothing away. */
    private String clean(String text) {
        return secrets.scrub(placeholders.restore(text));
    }

    private @Nullable String hash(Path image) {
        try {
            return hashes.of(image);
        } catch (IOException e) {
            return null;
        }
    }
}
