package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A map with a fixed set of keys, read in any letter case and with {@code -} for {@code _}. Flags override it. */
public final class Section {
    private final Value map;
    private final String path;
    private final Map<String, Value> flags;
    private final Map<String, Node.Entry> entries;

    Section(Value map, String path, Map<String, Value> flags, List<String> keys) {
        this.map = map;
        this.path = path;
        this.flags = flags;
        this.entries = map.rawEntries(Section::normal);
        entries.forEach((key, entry) -> {
            if (!keys.contains(key)) {
                throw new InputException(entry.origin() + ": unknown key \"" + entry.key() + "\""
                        + (path.isEmpty() ? "" : " under " + path) + ". Did you mean \"" + Nearest.among(keys, key)
                        + "\"? The keys here are " + String.join(", ", keys) + ".");
            }
        });
    }

    /** A map that no flag reaches. */
    public static Section of(Value map, String path, List<String> keys) {
        return new Section(map, path, Map.of(), keys);
    }

    static String normal(String word) {
        return word.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_');
    }

    /** The flag's value, else the file's. A key with no value counts as absent. */
    public Optional<Value> get(String key) {
        return flag(key).or(() -> inFile(key));
    }

    public Optional<Value> flag(String key) {
        return Optional.ofNullable(flags.get(pathOf(key)));
    }

    public Optional<Value> inFile(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(entry -> map.child(key, entry.value()))
                .filter(value -> !value.isNull());
    }

    /** A whole number that has a default. */
    public int integer(String key, int min, int max, int usual) {
        return get(key).map(value -> value.integer(min, max)).orElse(usual);
    }

    /** An error in the section as a whole. */
    public InputException error(String problem) {
        return map.error(problem);
    }

    /** The section under a key, which is empty when the key is absent. */
    public Section section(String key, List<String> keys) {
        Value value = inFile(key)
                .orElseGet(() -> map.child(key, new Node.Empty(map.node().origin())));
        return new Section(value, pathOf(key), flags, keys);
    }

    private String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
