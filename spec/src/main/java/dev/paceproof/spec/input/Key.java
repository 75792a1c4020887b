package dev.paceproof.spec.input;

import static java.util.Objects.requireNonNullElse;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a spec key.
 *
 * <p>Everything else about a key is made from this: its reading and its range check, the list of keys in the error for an unknown one,
 * its flag with its help, its entry in the JSON schemas, and its row in {@code docs/keys.md}. A default is written as a user would
 * write it and is read by the key's own type, so the default that is shown is the one that is used. A default that depends on other
 * keys is only described here, and its reader works it out. Rules that join two keys belong to the readers too.
 */
public final class Key<T> {
    /** The uses of a spec in which a key may have another default than in a comparison. */
    public enum Use {
        QUALIFY,
        CAMPAIGN,
        CHECK
    }

    private final Builder<T> declared;
    private final @Nullable String path;
    private final @Nullable Flag flag;

    private Key(Builder<T> declared, @Nullable String path, @Nullable Flag flag) {
        this.declared = declared;
        this.path = path;
        this.flag = flag;
    }

    /** The description is plain text, and short enough for the help. {@link KeyGroup#add} completes the declaration. */
    public static <T> Builder<T> of(String name, Type<T> type, String description) {
        return new Builder<>(name, type, description);
    }

    public String name() {
        return declared.name;
    }

    /** Such as {@code policy.min_gain}. A side's key has none until {@link KeyGroup#at} says which side is meant. */
    public String path() {
        if (path == null) {
            throw new IllegalStateException(
                    "The key " + name() + " can stand in several sections. Name one with KeyGroup.at.");
        }
        return path;
    }

    public Type<T> type() {
        return declared.type;
    }

    public String description() {
        return declared.description;
    }

    /** What the docs and the schemas add to the description, in Markdown. */
    public String details() {
        return declared.details;
    }

    public Optional<Flag> flag() {
        return Optional.ofNullable(flag);
    }

    /** This key with a flag that reaches it in one of its places. */
    public Key<T> withFlag(Flag own) {
        return new Key<>(declared, path, own);
    }

    Key<T> at(@Nullable String place) {
        return new Key<>(declared, place, flag);
    }

    public T read(Value value) {
        return declared.type.read(value);
    }

    /** The given value, else the declared default, which this key must have. */
    public T readOrDefault(Optional<Value> given) {
        return read(given.or(this::defaultValue)
                .orElseThrow(() -> new IllegalStateException("The key " + this + " has no fixed default.")));
    }

    /** Nothing where the default is computed, or there is none. */
    public Optional<Value> defaultValue() {
        return Optional.ofNullable(declared.defaultText).map(Key::asDefault);
    }

    /** Nothing where that use has the usual default. */
    public Optional<Value> defaultIn(Use use) {
        return Optional.ofNullable(declared.otherDefaults.get(use)).map(Key::asDefault);
    }

    private static Value asDefault(String text) {
        return Value.ofFlag("the default", text);
    }

    /** The default in words, such as "faster; not-slower in qualify". Empty where there is none. */
    public String describeDefault() {
        StringJoiner text =
                new StringJoiner("; ").add(requireNonNullElse(declared.defaultText, declared.computedDefault));
        declared.otherDefaults.forEach(
                (use, other) -> text.add(other + " in " + use.name().toLowerCase(Locale.ROOT)));
        return text.toString();
    }

    @Override
    public String toString() {
        return requireNonNullElse(path, name());
    }

    public static final class Builder<T> {
        private final String name;
        private final Type<T> type;
        private final String description;
        private final Map<Use, String> otherDefaults = new EnumMap<>(Use.class);
        private String details = "";
        private @Nullable String defaultText;
        private String computedDefault = "";
        private @Nullable Flag flag;

        private Builder(String name, Type<T> type, String description) {
            this.name = name;
            this.type = type;
            this.description = description;
        }

        /** As a user would write it, such as {@code 10m}. */
        public Builder<T> byDefault(Object text) {
            defaultText = text.toString();
            return this;
        }

        /** Describes a default that the reader works out, or what the key's absence means. */
        public Builder<T> computedDefault(String words) {
            computedDefault = words;
            return this;
        }

        public Builder<T> defaultIn(Use use, Object text) {
            otherDefaults.put(use, text.toString());
            return this;
        }

        public Builder<T> details(String markdown) {
            details = markdown;
            return this;
        }

        /** A flag that is named as the key is, with dashes. The label stands for its value in the help. */
        public Builder<T> flag(String label) {
            return flag(Flag.of("--" + name.replace('_', '-'), label));
        }

        public Builder<T> flag(Flag own) {
            flag = own;
            return this;
        }

        Key<T> build() {
            return new Key<>(this, null, flag);
        }
    }
}
