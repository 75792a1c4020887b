package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A map with a fixed set of names, read in any letter case and with {@code -} for {@code _}. Any other name is an error. */
public final class Fields {
    private final Value map;
    private final List<String> names;
    private final Map<String, Node.Entry> entries;

    private Fields(Value map, String path, List<String> names) {
        this.map = map;
        this.names = names;
        this.entries = map.rawEntries(Fields::normal);
        entries.forEach((name, entry) -> {
            if (!names.contains(name)) {
                throw new InputException(entry.origin() + ": unknown key \"" + entry.key() + "\""
                        + (path.isEmpty() ? "" : " under " + path) + ". Did you mean \"" + Nearest.among(names, name)
                        + "\"? The keys here are " + String.join(", ", names) + ".");
            }
        });
    }

    /** The path names the map in errors. */
    public static Fields of(Value map, String path, List<String> names) {
        return new Fields(map, path, names);
    }

    static String normal(String word) {
        return word.strip().toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_');
    }

    /** A name with no value counts as absent. */
    public Optional<Value> get(String name) {
        if (!names.contains(name)) {
            throw new IllegalArgumentException(name + " is not one of " + names + ".");
        }
        return Optional.ofNullable(entries.get(name))
                .map(entry -> map.child(name, entry.value()))
                .filter(value -> !value.isNull());
    }

    /** An error in the map as a whole. */
    public InputException error(String problem) {
        return map.error(problem);
    }

    Value getOrEmpty(String name) {
        return get(name)
                .orElseGet(() -> map.child(name, new Node.Empty(map.node().origin())));
    }
}
