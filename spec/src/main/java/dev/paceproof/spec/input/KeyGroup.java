package dev.paceproof.spec.input;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys of one section of a file, in the order of their declaration. It is filled while its class is initialized, and then only read. */
public final class KeyGroup {
    private final @Nullable String path;
    private final List<Key<?>> keys;
    private @Nullable Key<Value> key;

    private KeyGroup(@Nullable String path, List<Key<?>> keys) {
        this.path = path;
        this.keys = keys;
    }

    /** For keys at the top of a file. */
    public static KeyGroup top() {
        return new KeyGroup("", new ArrayList<>());
    }

    /** For keys that stand in several places, as a side's do. */
    public static KeyGroup reusable() {
        return new KeyGroup(null, new ArrayList<>());
    }

    public <T> Key<T> add(Key.Builder<T> declaration) {
        Key<T> built = declaration.build();
        Key<T> placed = built.at(pathOf(built.name()));
        include(List.of(placed));
        return placed;
    }

    /** Adds keys that were declared in another group, and gives this one back. */
    public KeyGroup include(List<? extends Key<?>> others) {
        for (Key<?> other : others) {
            if (find(other.name()).isPresent()) {
                throw new IllegalArgumentException("The key " + other + " is declared twice.");
            }
            keys.add(other);
        }
        return this;
    }

    /** Declares a section under this one. */
    public KeyGroup section(String name, String description) {
        KeyGroup section = new KeyGroup(pathOf(name), new ArrayList<>());
        section.key = add(Key.of(name, new Type.Nested(section), description));
        return section;
    }

    /** Declares a section that holds the keys of a reusable group. */
    public KeyGroup section(String name, KeyGroup reused, String description) {
        KeyGroup section = new KeyGroup(pathOf(name), reused.keys);
        section.key = add(Key.of(name, new Type.Nested(reused), description));
        return section;
    }

    /** The key that this section stands under. */
    public Key<Value> key() {
        return requireNonNull(key, "This group is not a section of another.");
    }

    public List<Key<?>> keys() {
        return Collections.unmodifiableList(keys);
    }

    public List<String> names() {
        return keys.stream().map(Key::name).toList();
    }

    public Optional<Key<?>> find(String name) {
        for (Key<?> each : keys) {
            if (each.name().equals(name)) {
                return Optional.of(each);
            }
        }
        return Optional.empty();
    }

    /** A reusable key as it stands in this section, for an override. */
    public <T> Key<T> at(Key<T> member) {
        requireMember(member);
        return member.at(pathOf(member.name()));
    }

    /** The key at a dotted path below this group, for an override. */
    public Optional<Key<?>> resolve(String dottedPath) {
        KeyGroup group = this;
        Key<?> found = null;
        for (String name : dottedPath.split("\\.", -1)) {
            found = group.find(name).orElse(null);
            if (found == null) {
                return Optional.empty();
            }
            group = found.type() instanceof Type.Nested(KeyGroup nested) ? nested : reusable();
        }
        return Optional.of(requireNonNull(found).at(pathOf(dottedPath)));
    }

    void requireMember(Key<?> member) {
        if (!keys.contains(member)) {
            throw new IllegalArgumentException("The key " + member + " is not one of " + names() + ".");
        }
    }

    private @Nullable String pathOf(String name) {
        return path == null ? null : path.isEmpty() ? name : path + "." + name;
    }
}
