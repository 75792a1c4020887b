package dev.paceproof.spec.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A spec file, or none, under the flags that override it. Flags and keys pass through the same checks. */
public final class Settings {
    public static final int FILE_LIMIT_BYTES = 1 << 20;

    private final Value root;
    private final Map<String, Value> flags = new HashMap<>();

    private Settings(Node root, Path folder) {
        this.root = new Value(root, "", folder);
    }

    /** The settings of a YAML or JSON file; with no file, empty ones. */
    public static Settings of(@Nullable Path file) {
        if (file == null) {
            return new Settings(new Node.Empty("the command line"), Path.of("").toAbsolutePath());
        }
        return of(file, "`paceproof init` writes a starter file.");
    }

    /** The settings of a file, with what to tell a user who left it empty. */
    public static Settings of(Path file, String mendIfEmpty) {
        Settings settings = ofText(
                TextFiles.read(file, FILE_LIMIT_BYTES),
                file.toString(),
                requireNonNull(file.toAbsolutePath().normalize().getParent()));
        if (settings.root.isNull()) {
            throw new InputException(file + " is empty. " + mendIfEmpty);
        }
        return settings;
    }

    /** Errors give the name, and relative paths start at the folder. */
    public static Settings ofText(String text, String name, Path folder) {
        boolean json = name.toLowerCase(Locale.ROOT).endsWith(".json")
                || text.stripLeading().matches("(?s)\\{\\s*\".*");
        return new Settings(json ? JsonNodes.parse(text, name) : YamlNodes.parse(tidy(text), name), folder);
    }

    /** Text pasted from a web page is indented with no-break spaces, and editors leave tabs at the ends of lines. */
    private static String tidy(String yaml) {
        return yaml.lines()
                .map(line -> line.replace('\u00a0', ' ').stripTrailing())
                .collect(joining("\n", "", "\n"));
    }

    /** Sets the value at a dotted path, unless the flag was not given. */
    public void override(String path, String flag, @Nullable Object text) {
        if (text != null) {
            flags.put(path, Value.ofFlag(flag, text.toString()));
        }
    }

    /** Sets the value at a dotted path, unless a flag has. */
    public void unlessGiven(String path, String origin, @Nullable Object text) {
        if (!flags.containsKey(path)) {
            override(path, origin, text);
        }
    }

    /** Sets a map of the user's own keys at a dotted path. */
    public void overrideEntries(String path, String flag, Map<String, String> entries) {
        List<Node.Entry> nodes = entries.entrySet().stream()
                .map(entry -> new Node.Entry(flag, entry.getKey(), new Node.Scalar(flag, entry.getValue(), true)))
                .toList();
        flags.put(path, new Value(new Node.Mapping(flag, nodes), "", root.folder()));
    }

    /** Sets the value at a dotted path from a flag that holds JSON, unless the flag was not given. */
    public void overrideJson(String path, String flag, @Nullable String json) {
        if (json != null) {
            flags.put(path, new Value(JsonNodes.parse(json, flag), "", root.folder()));
        }
    }

    /** Whether the file has this key at its top, whatever else it has. */
    public boolean has(String key) {
        return root.rawEntries(Section::normal).containsKey(key);
    }

    public Section root(List<String> keys) {
        return new Section(root, "", flags, keys);
    }

    /** The file's folder, or the working directory when there is no file. */
    public Path folder() {
        return root.folder();
    }
}
