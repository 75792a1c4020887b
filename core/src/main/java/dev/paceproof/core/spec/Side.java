package dev.paceproof.core.spec;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One engine under test: a command that Paceproof launches, or the URL of a server that it leaves alone.
 *
 * @param command program and arguments, in which {@code {port}} and {@code {cache_dir}} are still unexpanded; empty
 *     for a URL
 * @param env set on top of Paceproof's own environment; values may hold the same placeholders
 * @param unsetEnv removed from the inherited environment
 * @param directory the absolute working directory
 * @param weights absolute files or folders whose hashes are part of the identity
 * @param sources absolute folders whose content is part of the identity
 * @param model the model name to send to this side, where it differs from the workload's
 */
public record Side(
        String name,
        List<String> command,
        @Nullable String url,
        SortedMap<String, String> env,
        List<String> unsetEnv,
        String directory,
        List<String> weights,
        List<String> sources,
        @Nullable String model,
        long startTimeoutMs) {
    public static final String BASELINE = "baseline";
    public static final String CANDIDATE = "candidate";

    public boolean launched() {
        return url == null;
    }
}
