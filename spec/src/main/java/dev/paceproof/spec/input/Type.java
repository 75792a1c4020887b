package dev.paceproof.spec.input;

import dev.paceproof.evidence.text.ShellWords;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a key may hold. A type reads and checks a value, and its fields are what the schemas and the docs say of it. */
public sealed interface Type<T> {
    /** Throws an error that names the value's place and the fix. */
    T read(Value value);

    /** Looks the same to a user, but is read by a function that checks or converts more. */
    default <U> Type<U> readBy(Function<Value, U> reader) {
        return new Custom<>(this, reader);
    }

    record WholeNumber(int min, int max) implements Type<Integer> {
        @Override
        public Integer read(Value value) {
            return value.integer(min, max);
        }
    }

    record Seed() implements Type<Long> {
        @Override
        public Long read(Value value) {
            return value.seed();
        }
    }

    record Decimal(double min, double max) implements Type<Double> {
        @Override
        public Double read(Value value) {
            return value.number(min, max);
        }
    }

    /** Written as {@code 2%} or {@code 0.02}, and read as a fraction. */
    record Share(double max) implements Type<Double> {
        @Override
        public Double read(Value value) {
            return value.share(max);
        }
    }

    /** In milliseconds. It must be written with its unit. */
    record Latency() implements Type<Double> {
        @Override
        public Double read(Value value) {
            return value.milliseconds();
        }
    }

    /** In milliseconds. A bare number is seconds. */
    record Span() implements Type<Long> {
        @Override
        public Long read(Value value) {
            return value.spanMs();
        }
    }

    /** In bytes. */
    record Size() implements Type<Long> {
        @Override
        public Long read(Value value) {
            return value.bytes();
        }
    }

    record YesOrNo() implements Type<Boolean> {
        @Override
        public Boolean read(Value value) {
            return value.yesOrNo();
        }
    }

    record Text() implements Type<String> {
        @Override
        public String read(Value value) {
            return value.text();
        }
    }

    /** Text of a form that editors can check. Its reader has the last word, with a better message than a pattern gives. */
    record Formatted(String form, String pattern) implements Type<String> {
        @Override
        public String read(Value value) {
            return value.text();
        }
    }

    /** Read as an absolute path. */
    record FilePath() implements Type<String> {
        @Override
        public String read(Value value) {
            return value.path().toString();
        }
    }

    /** A list of words, or one line that is split as a shell would. */
    record Words() implements Type<List<String>> {
        @Override
        public List<String> read(Value value) {
            if (value.isList()) {
                return value.items().stream().map(Value::text).toList();
            }
            try {
                return ShellWords.split(value.text());
            } catch (IllegalArgumentException e) {
                throw value.error(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Either of {@code -} and {@code _} is read, and {@code dashed} says which one is shown. */
    record Choice<E extends Enum<E>>(Class<E> constants, boolean dashed) implements Type<E> {
        public Choice(Class<E> constants) {
            this(constants, false);
        }

        @Override
        public E read(Value value) {
            return value.choice(constants);
        }

        public List<String> words() {
            return Stream.of(constants.getEnumConstants())
                    .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                    .map(word -> dashed ? word.replace('_', '-') : word)
                    .toList();
        }
    }

    /** A single value is a list of one, unless {@code commas} lets {@code 128,512} be a list of two. */
    record ListOf<T>(Type<T> item, boolean commas) implements Type<List<T>> {
        public static <T> ListOf<T> items(Type<T> item) {
            return new ListOf<>(item, false);
        }

        public static <T> ListOf<T> commaSeparated(Type<T> item) {
            return new ListOf<>(item, true);
        }

        @Override
        public List<T> read(Value value) {
            return (commas ? value.commaSeparated() : value.items())
                    .stream().map(item::read).toList();
        }
    }

    /** A map whose keys are the user's own. Its reader converts each entry. */
    record MapOf(Type<?> entry) implements Type<Map<String, Value>> {
        @Override
        public Map<String, Value> read(Value value) {
            return value.entries();
        }
    }

    /** A map of declared keys, which is read as a {@link Section}. */
    record Nested(KeyGroup group) implements Type<Value> {
        @Override
        public Value read(Value value) {
            return value;
        }
    }

    /** Any value, null included. */
    record Anything() implements Type<Value> {
        @Override
        public Value read(Value value) {
            return value;
        }
    }

    record Custom<T>(Type<?> shown, Function<Value, T> reader) implements Type<T> {
        @Override
        public T read(Value value) {
            return reader.apply(value);
        }
    }
}
