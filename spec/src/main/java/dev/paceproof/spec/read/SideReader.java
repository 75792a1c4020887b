package dev.paceproof.spec.read;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Expectations;
import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves one side from layers: the shared {@code engine} section, then each section that extends it. */
final class SideReader {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");

    private final Section root;
    private final String name;
    private final List<Section> layers;
    private final Path folder;
    private final SortedMap<String, String> env = new TreeMap<>();
    private final Set<String> unset = new TreeSet<>();
    private final HostingReader hosting;
    private boolean fromSource;

    private SideReader(Section root, String name, List<Section> layers, Path folder, ModelSources models) {
        hosting = new HostingReader(layers, this::nearest, models);
        this.root = root;
        this.name = name;
        this.layers = layers;
        this.folder = folder;
    }

    /** The side in that section, which gives it its name. */
    static Side read(Section root, KeyGroup section, Path folder, ModelSources models) {
        return read(root, section.key().name(), List.of(root.section(section)), folder, models);
    }

    static Side read(Section root, String name, List<Section> own, Path folder, ModelSources models) {
        return new SideReader(
                        root,
                        name,
                        Stream.concat(Stream.of(root.section(JobKeys.ENGINE)), own.stream())
                                .toList(),
                        folder,
                        models)
                .resolve();
    }

    private Side resolve() {
        Optional<Origin> origin = OriginReader.read(root, this::nearest);
        fromSource = origin.isPresent();
        Side side = asWritten();
        if (origin.isEmpty()
                || !(side.source() instanceof SideSource.Command)
                || layers.getLast().flag(SideKeys.COMMAND).isPresent()) {
            nearest(SideKeys.REF).or(() -> nearest(SideKeys.PATCH)).ifPresent(value -> {
                throw value.error(
                        "cannot go with a url, an image or a whole command line, none of which is built. Keep one.");
            });
            return side;
        }
        if (side.weights().stream().map(Build::weightPlace).distinct().count()
                < side.weights().size()) {
            throw nearest(SideKeys.WEIGHTS)
                    .orElseThrow()
                    .error(
                            "names two files alike, and a built side finds each by its name. List their folder instead.");
        }
        UnaryOperator<String> relocated = word -> OriginReader.relocated(word, side.weights(), folder);
        env.replaceAll((_, value) -> relocated.apply(value));
        return side(
                new SideSource.Unbuilt(origin.get()),
                side.command().stream().map(relocated).toList(),
                folder,
                SideKeys.LAUNCH_TIMEOUT_MS);
    }

    private Side asWritten() {
        Optional<Value> flag = layers.getLast().flag(SideKeys.COMMAND);
        if (flag.isPresent()) {
            // The flag is a whole command line, typed in the working directory, so the file's args do not follow it.
            return ServerUrls.looksLikeOne(flag.get().text())
                    ? remote(flag.get())
                    : launched(flag.get(), SideKeys.COMMAND.read(flag.get()), List.of(), null);
        }
        List<String> args = all(SideKeys.ARGS)
                .flatMap(list -> SideKeys.ARGS.read(list).stream())
                .toList();
        Optional<Value> image = nearest(SideKeys.IMAGE);
        boolean imageAbove = false;
        for (int i = layers.size() - 1; i >= 0; i--) {
            Optional<Value> command = layers.get(i).get(SideKeys.COMMAND);
            Optional<Value> url = layers.get(i).get(SideKeys.URL);
            boolean ownImage = layers.get(i).has(SideKeys.IMAGE);
            if (url.isPresent() && (command.isPresent() || ownImage)) {
                throw url.get()
                        .error("cannot go with " + (command.isPresent() ? "a command" : "an image") + ". Keep one.");
            }
            if (command.isPresent()) {
                return launched(
                        command.get(),
                        SideKeys.COMMAND.read(command.get()),
                        args,
                        image.map(value -> image(value, false)).orElse(null));
            }
            if (url.isPresent() && !imageAbove) {
                refuseLaunchKeys(layers.subList(Math.max(1, i), layers.size()));
                return remote(url.get());
            }
            imageAbove |= ownImage;
        }
        if (image.isPresent()) {
            return launched(image.get(), List.of(), args, image(image.get(), true));
        }
        boolean hasFlag = name.equals(Side.BASELINE) || name.equals(Side.CANDIDATE);
        throw new InputException(
                hasFlag
                        ? "The " + name + " has no command and no url. Give --" + name
                                + " a command line or a URL, or set engine.command or " + name
                                + ".command in a file (`paceproof init` writes one)."
                        : "The side " + Format.quoted(name)
                                + " has no command, image or url. Give it one, or set engine.command.");
    }

    private static void refuseLaunchKeys(List<Section> sections) {
        for (Section section : sections) {
            section.get(SideKeys.ARGS).or(() -> section.get(SideKeys.ENV)).ifPresent(value -> {
                throw value.error(
                        "has no effect on a url, whose server Paceproof does not start. Remove it, or use a command.");
            });
        }
    }

    private Image image(Value reference, boolean entrypoint) {
        return ImageReader.read(
                reference, entrypoint, this::nearest, all(SideKeys.MOUNTS).toList());
    }

    private Side remote(Value url) {
        return side(new SideSource.Url(SideKeys.URL.read(url).toString()), List.of(), folder, SideKeys.URL_TIMEOUT_MS);
    }

    private Side launched(Value line, List<String> words, List<String> args, @Nullable Image image) {
        if (image == null && !fromSource) {
            SideKeys.CONTAINER_OPTIONS.stream()
                    .flatMap(key -> layers.getLast().get(key).stream())
                    .findFirst()
                    .ifPresent(value -> {
                        throw value.error("has no effect without an image. Remove it, or give the side an image.");
                    });
        }
        all(SideKeys.ENV).forEach(map -> map.entries().forEach(this::setVariable));
        List<String> command = new ArrayList<>(words);
        while (!command.isEmpty()) {
            Matcher assignment = ASSIGNMENT.matcher(command.getFirst());
            if (!assignment.matches()) {
                break;
            }
            env.put(assignment.group(1), assignment.group(2));
            unset.remove(assignment.group(1));
            command.removeFirst();
        }
        if (command.isEmpty() && (image == null || !image.entrypoint())) {
            throw line.error("names no program to run.");
        }
        command.addAll(args);
        Side side = side(
                image == null ? new SideSource.Command() : new SideSource.Container(image),
                List.copyOf(command),
                line.folder(),
                SideKeys.LAUNCH_TIMEOUT_MS);
        hosting.requireConsistent(side, line);
        return side;
    }

    private void setVariable(String variable, Value value) {
        if (!variable.matches("[^=\\s\\x00]+")) {
            throw value.error("is not a valid name for an environment variable.");
        }
        if (value.isNull()) {
            env.remove(variable);
            unset.add(variable);
        } else {
            env.put(variable, value.text());
            unset.remove(variable);
        }
    }

    private Side side(SideSource source, List<String> command, Path directory, long defaultTimeoutMs) {
        Hosting hosted = hosting.read(source);
        UnaryOperator<List<String>> pinned = words -> HostingReader.withModelPlaceholder(words, hosted.hubModel());
        return new Side(
                name,
                source,
                pinned.apply(command),
                env,
                List.copyOf(unset),
                directory.toString(),
                given(SideKeys.WEIGHTS).orElse(List.of()),
                given(SideKeys.SOURCES).orElse(List.of()),
                given(SideKeys.MODEL).orElse(null),
                layers.getFirst()
                        .flag(SideKeys.START_TIMEOUT)
                        .or(() -> nearest(SideKeys.START_TIMEOUT))
                        .map(SideKeys.START_TIMEOUT::read)
                        .orElse(defaultTimeoutMs),
                given(SideKeys.ARTIFACT).orElse(null),
                hosted.map(pinned, url -> url),
                expectations(source));
    }

    /** Every section's expectations hold. */
    private Expectations expectations(SideSource source) {
        Function<Key<List<String>>, List<String>> texts = key -> layers.stream()
                .flatMap(layer -> layer.section(SideKeys.EXPECT).given(key).stream())
                .flatMap(List::stream)
                .distinct()
                .toList();
        Expectations expected = new Expectations(
                texts.apply(SideKeys.EXPECT_LOG),
                texts.apply(SideKeys.EXPECT_METRICS),
                texts.apply(SideKeys.EXPECT_COLLECT),
                List.of());
        List<String> command = given(SideKeys.COLLECT)
                .or(() -> root.declares(QualificationKeys.COLLECT)
                        ? root.given(QualificationKeys.COLLECT)
                        : Optional.empty())
                .orElse(List.of());
        String problem = expected.count() > SideKeys.MOST_COMMANDS
                        || Stream.of(expected.log(), expected.collect())
                                .flatMap(List::stream)
                                .anyMatch(String::isBlank)
                ? "must list at most " + SideKeys.MOST_COMMANDS + " things, none of them empty."
                : !expected.log().isEmpty() && source instanceof SideSource.Url
                        ? "looks in a log, and a url has none. Use metrics or collect."
                        : !expected.collect().isEmpty() && command.isEmpty()
                                ? "looks in the output of a collect command, and the side has none. Give it one."
                                : null;
        if (problem != null) {
            throw nearest(SideKeys.EXPECT.key()).orElseThrow().error(problem);
        }
        return expected.collect().isEmpty() ? expected : expected.withCommand(command);
    }

    private <T> Optional<T> given(Key<T> key) {
        return nearest(key).map(key::read);
    }

    private Optional<Value> nearest(Key<?> key) {
        return all(key).reduce((_, later) -> later);
    }

    private Stream<Value> all(Key<?> key) {
        return layers.stream().flatMap(layer -> layer.get(key).stream());
    }
}
