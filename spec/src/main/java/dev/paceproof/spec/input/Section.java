package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a file and the flags that override it give for one group of declared keys. */
public final class Section {
    private final Fields fields;
    private final String path;
    private final Map<String, Value> flags;
    private final KeyGroup group;

    Section(Value map, String path, Map<String, Value> flags, KeyGroup group) {
        this.fields = Fields.of(map, path, group.names());
        this.path = path;
        this.flags = flags;
        this.group = group;
    }

    /** A map that no flag reaches. */
    public static Section of(Value map, String path, KeyGroup group) {
        return new Section(map, path, Map.of(), group);
    }

    /** The given value, else the declared default, which the key must have. */
    public <T> T read(Key<T> key) {
        return key.readOrDefault(get(key));
    }

    /** The given value, for a key whose default is computed. */
    public <T> Optional<T> given(Key<T> key) {
        return get(key).map(key::read);
    }

    public <T> @Nullable T orNull(Key<T> key) {
        return given(key).orElse(null);
    }

    /** Whether the key is one that may stand here. */
    public boolean declares(Key<?> key) {
        return group.keys().contains(key);
    }

    public boolean has(Key<?> key) {
        return get(key).isPresent();
    }

    /** The flag's value, else the file's, with its place for errors. A key with no value counts as absent. */
    public Optional<Value> get(Key<?> key) {
        return flag(key).or(() -> inFile(key));
    }

    public Optional<Value> flag(Key<?> key) {
        group.requireMember(key);
        return Optional.ofNullable(flags.get(pathOf(key)));
    }

    public Optional<Value> inFile(Key<?> key) {
        group.requireMember(key);
        return fields.get(key.name());
    }

    /** An error in the section as a whole. */
    public InputException error(String problem) {
        return fields.error(problem);
    }

    /** A section under this one, which is empty when the file lacks it. */
    public Section section(KeyGroup nested) {
        Key<Value> key = nested.key();
        group.requireMember(key);
        return new Section(fields.getOrEmpty(key.name()), pathOf(key), flags, nested);
    }

    /** From now on, each absent key that has its own default in this use counts as given with that default. */
    public void applyDefaults(Key.Use use) {
        for (Key<?> key : group.keys()) {
            key.defaultIn(use).filter(_ -> !has(key)).ifPresent(value -> flags.put(pathOf(key), value));
        }
    }

    private String pathOf(Key<?> key) {
        return path.isEmpty() ? key.name() : path + "." + key.name();
    }
}
