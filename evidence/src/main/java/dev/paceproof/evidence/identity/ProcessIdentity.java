package dev.paceproof.evidence.identity;

import java.util.List;
import java.util.SortedMap;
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
        @Nullable SortedMap<String, String> env) {}
