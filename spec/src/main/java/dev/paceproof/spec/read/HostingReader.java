package dev.paceproof.spec.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Hosting;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Section;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.input.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys that say how a side is hosted.
 *
 * @param nearest gives a key's value in the last of the side's sections that has it
 */
record HostingReader(List<Section> layers, Function<Key<?>, Optional<Value>> nearest, ModelSources models) {
    private static final Pattern HUB_ID = Pattern.compile(
            "(?:(?:hf://|https://huggingface\\.co/))?(\\w[\\w.-]{0,95}(?:/\\w[\\w.-]{0,95})?)(?:@(\\w[\\w./-]{0,199}))?");
    private static final Pattern NAMED_PORT = Pattern.compile("\\{port:([^}]*)}");
    private static final String NAME = "[A-Za-z][\\w-]{0,39}";

    /** A flag after which a model's id is a name to serve it under, and no place to load it from. */
    private static final Set<String> NAMING_FLAGS = Set.of("--served-model-name", "--alias", "-a");

    Hosting read(SideSource source) {
        switch (source) {
            case SideSource.Url _ ->
                refuse(
                        layers.subList(1, layers.size()),
                        "has no effect on a url, whose server Paceproof does not start. Remove it, or use a command.",
                        SideKeys.COMMANDS,
                        SideKeys.HOST,
                        SideKeys.READY,
                        SideKeys.BEFORE,
                        SideKeys.AFTER,
                        SideKeys.HUB_MODEL);
            case SideSource.FromSource _ ->
                refuse(
                        layers,
                        "is not for a side that is built from source, which has a network of its own. Start its processes from one script in the tree; {port:NAME} works there.",
                        SideKeys.COMMANDS,
                        SideKeys.HOST,
                        SideKeys.READY,
                        SideKeys.METRICS,
                        SideKeys.RUNTIME_OPTIONS);
            case SideSource.Container container -> {
                refuse(
                        layers.subList(1, layers.size()),
                        "is not for an image, which runs on this host. Remove it.",
                        SideKeys.HOST);
                if (container.image().entrypoint()) {
                    refuse(
                            layers,
                            "needs a command beside it, since an image's entrypoint starts only one process. Give the side a command.",
                            SideKeys.COMMANDS);
                }
            }
            case SideSource.Command _ -> {}
        }
        Double price = nearest.apply(SideKeys.PRICE_PER_HOUR)
                .map(SideKeys.PRICE_PER_HOUR::read)
                .orElse(null);
        if (source instanceof SideSource.Url) {
            List<String> pages = urls(SideKeys.METRICS).orElse(List.of());
            // Pages with a placeholder are those of the launched sides, which share the engine section.
            return new Hosting(
                    null,
                    new TreeMap<>(),
                    null,
                    List.of(),
                    pages.stream().filter(url -> !url.contains("{")).toList(),
                    List.of(),
                    List.of(),
                    List.of(),
                    null,
                    price);
        }
        boolean plain = source instanceof SideSource.Command;
        SortedMap<String, List<String>> commands = commands();
        String host =
                plain ? nearest.apply(SideKeys.HOST).map(HostingReader::host).orElse(null) : null;
        return new Hosting(
                plain ? ImageReader.declaredGpus(nearest).orElse(null) : null,
                commands,
                host,
                urls(SideKeys.READY).orElseGet(() -> healthRoutes(commands, requireNonNullElse(host, "127.0.0.1"))),
                urls(SideKeys.METRICS).orElse(List.of()),
                words(SideKeys.BEFORE),
                words(SideKeys.AFTER),
                source instanceof SideSource.Container
                        ? layers.stream()
                                .flatMap(layer -> layer.given(SideKeys.RUNTIME_OPTIONS).stream())
                                .flatMap(List::stream)
                                .toList()
                        : List.of(),
                hubModel().orElse(null),
                price);
    }

    private static void refuse(List<Section> sections, String why, Key<?>... keys) {
        sections.stream()
                .flatMap(section -> Stream.of(keys).flatMap(key -> section.get(key).stream()))
                .findFirst()
                .ifPresent(value -> {
                    throw value.error(why);
                });
    }

    private List<String> words(Key<List<String>> key) {
        return nearest.apply(key).map(key::read).orElse(List.of());
    }

    /** A later section replaces a command of the same name, and null removes it. */
    private SortedMap<String, List<String>> commands() {
        SortedMap<String, List<String>> commands = new TreeMap<>();
        layers.stream()
                .flatMap(layer -> layer.get(SideKeys.COMMANDS).stream())
                .forEach(map -> map.entries().forEach((name, line) -> {
                    if (!name.matches(NAME) || commands.size() >= SideKeys.MOST_COMMANDS) {
                        throw line.error("must have a name of letters, digits, - and _, and be one of at most "
                                + SideKeys.MOST_COMMANDS + ".");
                    }
                    if (line.isNull()) {
                        commands.remove(name);
                        return;
                    }
                    List<String> words = new Type.Words().read(line);
                    if (words.isEmpty()) {
                        throw line.error("names no program to run.");
                    }
                    commands.put(
                            name,
                            words.getFirst().matches("(?s)\\w+=.*")
                                    ? Stream.concat(Stream.of("env"), words.stream())
                                            .toList()
                                    : words);
                }));
        return commands;
    }

    /** A router answers as soon as one worker does, so each worker is waited for by itself. */
    private static List<String> healthRoutes(Map<String, List<String>> commands, String host) {
        return commands.entrySet().stream()
                .filter(command -> String.join(" ", command.getValue()).contains("{port:" + command.getKey() + "}"))
                .map(command -> "http://" + host + ":{port:" + command.getKey() + "}/health")
                .toList();
    }

    private Optional<List<String>> urls(Key<List<Value>> key) {
        return nearest.apply(key)
                .map(list -> key.read(list).stream()
                        .map(value -> {
                            String url = value.text().strip();
                            if (!url.matches("https?://[^/\\s]+(/\\S*)?")
                                    || list.items().size() > SideKeys.MOST_COMMANDS) {
                                throw value.error("must be at most " + SideKeys.MOST_COMMANDS
                                        + " whole URLs, such as http://127.0.0.1:{port:worker}/"
                                        + (key == SideKeys.READY ? "health." : "metrics."));
                            }
                            ServerUrls.parse(value.withText(url.replaceAll("\\{port(:[^}]*)?}", "1")));
                            return url;
                        })
                        .toList());
    }

    private static String host(Value value) {
        String host = value.text().strip();
        if (!host.matches("[A-Za-z0-9][A-Za-z0-9.-]{0,252}|\\[[0-9A-Fa-f:]{2,45}]")) {
            throw value.error("must be a host's name or address alone, such as gpu7. The port is {port}.");
        }
        return host;
    }

    private Optional<HubModel> hubModel() {
        Optional<Value> named = nearest.apply(SideKeys.HUB_MODEL);
        if (named.isEmpty()) {
            refuse(layers, "has no effect without hub_model. Add that, or remove it.", SideKeys.HUB_FILES);
        }
        return named.map(value -> {
            Matcher id = HUB_ID.matcher(value.text().strip());
            if (!id.matches() || id.group().contains("..")) {
                throw value.error(
                        "must be a model's id on the hub, such as Qwen/Qwen3-8B or Qwen/Qwen3-8B@main. A model on this host goes under weights.");
            }
            return models.pin(id.group(1), requireNonNullElse(id.group(2), "main"), words(SideKeys.HUB_FILES));
        });
    }

    /** The engine would look a bare id up by itself, and might find another revision. */
    static List<String> withModelPlaceholder(List<String> command, @Nullable HubModel model) {
        return model == null
                ? command
                : IntStream.range(0, command.size())
                        .mapToObj(i -> {
                            String word = command.get(i);
                            boolean names = NAMING_FLAGS.contains(word.split("=", 2)[0])
                                    || (i > 0 && NAMING_FLAGS.contains(command.get(i - 1)));
                            return names
                                    ? word
                                    : word.replaceFirst(
                                            "^(--[\\w-]+=)?" + Pattern.quote(model.repository()) + "$",
                                            "$1" + HubModel.PLACEHOLDER);
                        })
                        .toList();
    }

    /** Refuses a placeholder that would reach the engine as text, and a key that nothing would use. */
    void requireConsistent(Side side, Value line) {
        String started = Stream.of(
                        side.commands().stream().flatMap(List::stream),
                        side.env().values().stream(),
                        side.hosting().before().stream())
                .flatMap(words -> words)
                .collect(joining(" "));
        if (!started.contains("{port}")) {
            throw line.error(
                    "has no {port}. Write {port} where the engine takes its port, such as --port {port}, or give the URL of a server that is already running.");
        }
        if (side.hosting().hubModel() != null && !started.contains(HubModel.PLACEHOLDER)) {
            throw line.error("does not use its hub_model. Write {model} where the engine takes the model's folder.");
        }
        List<String> ports = NAMED_PORT
                .matcher(started)
                .results()
                .map(found -> found.group(1))
                .toList();
        ports.stream().filter(name -> !name.matches(NAME)).findFirst().ifPresent(name -> {
            throw line.error("has {port:" + name + "}. A port's name is a letter, and then letters, digits, - and _.");
        });
        for (Key<?> key : List.<Key<?>>of(SideKeys.READY, SideKeys.METRICS)) {
            nearest.apply(key)
                    .ifPresent(list -> list.items()
                            .forEach(url -> NAMED_PORT
                                    .matcher(url.text())
                                    .results()
                                    .filter(found -> !ports.contains(found.group(1)))
                                    .findFirst()
                                    .ifPresent(found -> {
                                        throw url.error("has " + found.group()
                                                + ", which none of the side's commands is given. Correct the name.");
                                    })));
        }
    }
}
