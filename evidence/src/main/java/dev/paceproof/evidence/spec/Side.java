package dev.paceproof.evidence.spec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.text.ShellWords;
import java.util.ArrayList;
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
 * @param image what the command runs in; null for this host
 * @param artifact the absolute file or folder that a qualification's result is bound to
 * @param origin set for a side that is built from source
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
        long startTimeoutMs,
        @Nullable Image image,
        @Nullable String artifact,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Origin origin) {
    public static final String BASELINE = "baseline";
    public static final String CANDIDATE = "candidate";

    public Side(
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
        this(name, command, url, env, unsetEnv, directory, weights, sources, model, startTimeoutMs, null, null, null);
    }

    public Side named(String other) {
        return new Side(
                other,
                command,
                url,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                image,
                artifact,
                origin);
    }

    public Side from(Origin other) {
        return new Side(
                name,
                command,
                url,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                image,
                artifact,
                other);
    }

    /** A side from source, once it has been built into that image. */
    public Side built(String reference, Origin.Confinement how) {
        Origin from = requireNonNull(origin);
        return new Side(
                name,
                command,
                url,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                new Image(reference, false, Image.Runner.BUBBLEWRAP, List.of(), from.gpus(), from.shmBytes()),
                artifact,
                from.confined(how));
    }

    /** In an image, the weights are where they are on the host. */
    public List<Image.Mount> weightMounts() {
        return weights.stream().map(path -> new Image.Mount(path, path, false)).toList();
    }

    /** How to run it by hand: its URL, or its command line with its environment. */
    public String commandLine() {
        if (url != null) {
            return url;
        }
        List<String> words = new ArrayList<>();
        if (image != null && origin == null) {
            words.addAll(List.of("docker", "run"));
            words.addAll(image.runOptions(weightMounts()));
            words.addAll(image.dockerGpuOption());
            env.forEach((variable, value) -> words.addAll(List.of("--env", variable + "=" + value)));
            words.addAll(image.invocation(command));
            return ShellWords.join(words);
        }
        if (!unsetEnv.isEmpty()) {
            words.add("env");
        }
        unsetEnv.forEach(variable -> words.add("-u " + ShellWords.quote(variable)));
        env.forEach((variable, value) -> words.add(ShellWords.quote(variable) + "=" + ShellWords.quote(value)));
        words.add(ShellWords.join(command));
        return String.join(" ", words);
    }

    public boolean launched() {
        return url == null;
    }
}
