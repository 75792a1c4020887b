package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.paceproof.evidence.text.ShellWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
 * @param artifact the absolute file or folder that a qualification's result is bound to
 */
public record Side(
        String name,
        SideSource source,
        List<String> command,
        SortedMap<String, String> env,
        List<String> unsetEnv,
        String directory,
        List<String> weights,
        List<String> sources,
        @Nullable String model,
        long startTimeoutMs,
        @Nullable String artifact,
        Hosting hosting,
        Expectations expect) {
    public static final String BASELINE = "baseline";
    public static final String CANDIDATE = "candidate";

    /** The engine is then a process of another machine or of a scheduler, and this host sees only the client. */
    private static final Pattern REMOTE_STARTER = Pattern.compile("(?:^|[\\s/;&|(])(?:ssh|srun|kubectl)(?:\\s|$)");

    /** One command, on this host. */
    public Side(
            String name,
            SideSource source,
            List<String> command,
            SortedMap<String, String> env,
            List<String> unsetEnv,
            String directory,
            List<String> weights,
            List<String> sources,
            @Nullable String model,
            long startTimeoutMs,
            @Nullable String artifact) {
        this(
                name,
                source,
                command,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                artifact,
                Hosting.PLAIN,
                Expectations.NONE);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Side fromJson(SideJson json) {
        return json.side();
    }

    @JsonValue
    SideJson toJson() {
        return SideJson.of(this);
    }

    public Side named(String other) {
        return new Side(
                other,
                source,
                command,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                artifact,
                hosting,
                expect);
    }

    public Side with(SideSource other) {
        return new Side(
                name,
                other,
                command,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                artifact,
                hosting,
                expect);
    }

    /** With another origin. A side that has been built keeps its image. */
    public Side from(Origin other) {
        return with(
                source instanceof SideSource.Built built
                        ? new SideSource.Built(other, built.image(), built.confinement())
                        : new SideSource.Unbuilt(other));
    }

    /** A side from source, once it has been built into that image. */
    public Side built(String reference, Origin.Confinement how) {
        Origin from = origin().orElseThrow();
        return with(new SideSource.Built(
                from,
                new Image(reference, false, Image.Runner.BUBBLEWRAP, List.of(), from.gpus(), from.shmBytes()),
                how));
    }

    public Optional<String> url() {
        return source instanceof SideSource.Url(String address) ? Optional.of(address) : Optional.empty();
    }

    /** What the command runs in, whether it was named or built. */
    public Optional<Image> image() {
        return switch (source) {
            case SideSource.Container container -> Optional.of(container.image());
            case SideSource.Built built -> Optional.of(built.image());
            case SideSource.Url _, SideSource.Command _, SideSource.Unbuilt _ -> Optional.empty();
        };
    }

    public Optional<Origin> origin() {
        return source instanceof SideSource.FromSource from ? Optional.of(from.origin()) : Optional.empty();
    }

    /** In an image, the weights are where they are on the host. */
    public List<Image.Mount> weightMounts() {
        return weights.stream().map(path -> new Image.Mount(path, path, false)).toList();
    }

    /** How to run it by hand: its URL, or its command line with its environment. */
    public String commandLine() {
        if (source instanceof SideSource.Url(String address)) {
            return address;
        }
        List<String> words = new ArrayList<>();
        if (source instanceof SideSource.Container(Image image)) {
            words.addAll(List.of("docker", "run"));
            words.addAll(image.runOptions(weightMounts()));
            words.addAll(Image.dockerGpuOption(image.gpus()));
            words.addAll(hosting.runtimeOptions());
            env.forEach((variable, value) -> words.addAll(List.of("--env", variable + "=" + value)));
            words.addAll(image.invocation(command));
            return ShellWords.join(words);
        }
        if (!unsetEnv.isEmpty()) {
            words.add("env");
        }
        unsetEnv.forEach(variable -> words.add("-u " + ShellWords.quote(variable)));
        env.forEach((variable, value) -> words.add(ShellWords.quote(variable) + "=" + ShellWords.quote(value)));
        String prefix = words.stream().map(word -> word + " ").collect(Collectors.joining());
        return commands().reversed().stream()
                .map(each -> prefix
                        + ShellWords.join(
                                origin().filter(Origin::trusted).isPresent() ? withWeightsInPlace(each) : each))
                .collect(Collectors.joining(" & "));
    }

    public boolean launched() {
        return !(source instanceof SideSource.Url);
    }

    /** The devices that it declares, as its `gpus` key gives them. */
    public Optional<String> gpus() {
        return Optional.ofNullable(
                switch (source) {
                    case SideSource.Container container -> container.image().gpus();
                    case SideSource.FromSource from -> from.origin().gpus();
                    case SideSource.Command _, SideSource.Url _ -> hosting.gpus();
                });
    }

    /** Its command, and then the others that start with it. */
    public List<List<String>> commands() {
        return Stream.concat(Stream.of(command), hosting.commands().values().stream())
                .toList();
    }

    /** Whether its engine runs out of this host's sight, so that memory, energy and load cannot be measured here. */
    public boolean runsElsewhere() {
        return hosting.host() != null
                || (source instanceof SideSource.Command
                        && commands().stream()
                                .anyMatch(words -> REMOTE_STARTER
                                        .matcher(String.join(" ", words))
                                        .find()));
    }

    public boolean hasWeights() {
        return !weights.isEmpty() || hosting.hubModel() != null;
    }

    /** A side from source, as the user's own code or as anyone's. Any other side is as it was. */
    public Side trusted(boolean own) {
        return origin().map(origin -> from(origin.trusted(own))).orElse(this);
    }

    /** A side from source names its weights by their places in the sandbox, which are no use to someone who runs it by hand. */
    private List<String> withWeightsInPlace(List<String> words) {
        return words.stream()
                .map(word -> weights.stream()
                        .filter(path -> word.contains(Build.weightPlace(path)))
                        .findFirst()
                        .map(path -> word.replace(Build.weightPlace(path), path))
                        .orElse(word))
                .toList();
    }
}
