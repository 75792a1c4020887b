package dev.paceproof.evidence.identity;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process of a running engine, as the operating system describes it. Secrets are masked, and the launch's own
 * port and cache folder stand as {@code {port}} and {@code {cache_dir}}, so that launches can be compared.
 *
 * @param env null where the operating system does not show it
 */
public record ProcessIdentity(
        String executable,
        @Nullable String executableSha256,
        List<String> arguments,
        @Nullable SortedMap<String, String> env) {
    /** Its command line, and each variable as {@code NAME=value}. */
    public Stream<String> settings() {
        return Stream.concat(
                Stream.of(String.join(" ", arguments)),
                requireNonNullElse(env, Map.<String, String>of()).entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue()));
    }
}
