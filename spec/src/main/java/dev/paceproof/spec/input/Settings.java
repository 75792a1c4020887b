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
        if (text.stripLeading().startsWith("```")) {
            throw new InputException(name + " starts with a Markdown fence. Remove the lines of ``` around the text.");
        }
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

    /** Sets a key, unless the text is null. Errors name the origin, such as a flag. {@code SpecKeys.named} finds a key by its path. */
    public void override(Key<?> key, String origin, @Nullable Object text) {
        if (text != null) {
            flags.put(key.path(), Value.ofFlag(origin, text.toString()));
        }
    }

    public boolean isOverridden(Key<?> key) {
        return flags.containsKey(key.path());
    }

    /** Sets a key, unless a flag has. */
    public void unlessGiven(Key<?> key, String origin, @Nullable Object text) {
        if (!flags.containsKey(key.path())) {
            override(key, origin, text);
        }
    }

    /** Sets a key that holds a map. */
    public void overrideEntries(Key<?> key, String flag, Map<String, String> entries) {
        List<Node.Entry> nodes = entries.entrySet().stream()
                .map(entry -> new Node.Entry(flag, entry.getKey(), new Node.Scalar(flag, entry.getValue(), true)))
                .toList();
        flags.put(key.path(), new Value(new Node.Mapping(flag, nodes), "", root.folder()));
    }

    /** Sets a key from a flag that holds JSON, unless the flag was not given. */
    public void overrideJson(Key<?> key, String flag, @Nullable String json) {
        if (json != null) {
            flags.put(key.path(), new Value(JsonNodes.parse(json, flag), "", root.folder()));
        }
    }

    /** Whether the file has this key at its top, whatever else it has. */
    public boolean has(Key<?> key) {
        return root.rawEntries(Fields::normal).containsKey(key.name());
    }

    /** The top of a file that no flag overrides, as a suite's. */
    public Fields fields(List<String> names) {
        return Fields.of(root, "", names);
    }

    public Section root(KeyGroup keys) {
        return new Section(root, "", flags, keys);
    }

    /** The file's folder, or the working directory when there is no file. */
    public Path folder() {
        return root.folder();
    }
}
