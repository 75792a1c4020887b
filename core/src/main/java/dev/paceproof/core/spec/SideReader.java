package dev.paceproof.core.spec;

import dev.paceproof.core.input.InputException;
import dev.paceproof.core.input.Section;
import dev.paceproof.core.input.ShellWords;
import dev.paceproof.core.input.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves one side from the shared {@code engine} section, its own section, and its flag. */
final class SideReader {
    static final List<String> KEYS = List.of(
            "command", "url", "args", "env", "weights", "sources", "model", "start_timeout", "image", "ref", "patch");

    /** Names that the file format reserves for sides that Paceproof builds. */
    static final List<String> RESERVED = List.of("image", "ref", "patch");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
    private static final long LAUNCH_TIMEOUT_MS = 30 * 60_000;
    private static final long URL_TIMEOUT_MS = 10_000;

    private final String name;
    private final Section shared;
    private final Section own;
    private final Path folder;
    private final SortedMap<String, String> env = new TreeMap<>();
    private final Set<String> unset = new TreeSet<>();

    private SideReader(String name, Section shared, Section own, Path folder) {
        this.name = name;
        this.shared = shared;
        this.own = own;
        this.folder = folder;
    }

    static Side read(Section root, String name, Path folder) {
        return new SideReader(name, root.section("engine", KEYS), root.section(name, KEYS), folder).resolve();
    }

    private Side resolve() {
        RESERVED.stream().flatMap(key -> nearest(key).stream()).findFirst().ifPresent(value -> {
            throw value.error(
                    "is not supported: Paceproof does not build engines or run images. Give the side a command or a url.");
        });
        Optional<Value> flag = own.flag("command");
        if (flag.isPresent()) {
            // The flag is a whole command line, typed in the working directory, so the file's args do not follow it.
            return ServerUrls.looksLikeOne(flag.get().text()) ? remote(flag.get()) : launched(flag.get(), List.of());
        }
        for (Section section : List.of(own, shared)) {
            Optional<Value> command = section.get("command");
            Optional<Value> url = section.get("url");
            if (command.isPresent() && url.isPresent()) {
                throw url.get().error("cannot go with a command. Keep one.");
            }
            if (command.isPresent()) {
                return launched(
                        command.get(),
                        both("args").flatMap(args -> words(args).stream()).toList());
            }
            if (url.isPresent()) {
                own.get("args").or(() -> own.get("env")).ifPresent(value -> {
                    throw value.error(
                            "has no effect on a url, whose server Paceproof does not start. Remove it, or use a command.");
                });
                return remote(url.get());
            }
        }
        throw new InputException("The " + name + " has no command and no url. Give --" + name
                + " a command line or a URL, or set engine.command or " + name
                + ".command in a file (`paceproof init` writes one).");
    }

    private Side remote(Value url) {
        return side(List.of(), ServerUrls.parse(url).toString(), folder, URL_TIMEOUT_MS);
    }

    private Side launched(Value line, List<String> args) {
        both("env").forEach(map -> map.entries().forEach(this::setVariable));
        List<String> command = new ArrayList<>(words(line));
        while (!command.isEmpty()) {
            Matcher assignment = ASSIGNMENT.matcher(command.getFirst());
            if (!assignment.matches()) {
                break;
            }
            env.put(assignment.group(1), assignment.group(2));
            unset.remove(assignment.group(1));
            command.removeFirst();
        }
        if (command.isEmpty()) {
            throw line.error("names no program to run.");
        }
        command.addAll(args);
        if (Stream.concat(command.stream(), env.values().stream()).noneMatch(word -> word.contains("{port}"))) {
            throw line.error("has no {port}. Write {port} where the engine takes its port, such as --port {port},"
                    + " or give the URL of a server that is already running.");
        }
        return side(List.copyOf(command), null, line.folder(), LAUNCH_TIMEOUT_MS);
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

    private Side side(List<String> command, @Nullable String url, Path directory, long defaultTimeoutMs) {
        return new Side(
                name,
                command,
                url,
                env,
                List.copyOf(unset),
                directory.toString(),
                paths(nearest("weights").stream()),
                paths(nearest("sources").stream()),
                nearest("model").map(Value::text).orElse(null),
                shared.flag("start_timeout")
                        .or(() -> nearest("start_timeout"))
                        .map(Value::spanMs)
                        .orElse(defaultTimeoutMs));
    }

    private static List<String> paths(Stream<Value> lists) {
        return lists.flatMap(list -> list.items().stream())
                .map(value -> value.path().toString())
                .toList();
    }

    private static List<String> words(Value value) {
        if (value.isList()) {
            return value.items().stream().map(Value::text).toList();
        }
        try {
            return ShellWords.split(value.text());
        } catch (IllegalArgumentException e) {
            throw value.error(String.valueOf(e.getMessage()));
        }
    }

    private Optional<Value> nearest(String key) {
        return own.get(key).or(() -> shared.get(key));
    }

    private Stream<Value> both(String key) {
        return Stream.concat(shared.get(key).stream(), own.get(key).stream());
    }
}
