package dev.paceproof.simulator.http;

import dev.paceproof.simulator.serving.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** A JSON object that a client sent. A null field counts as absent, and one of the wrong type is a {@link Refusal}. */
public final class Fields {
    private final Map<String, Object> values = new HashMap<>();

    private Fields() {}

    static Fields parse(byte[] body) {
        try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.badRequest("the body must be a JSON object");
            }
            Fields fields = readObject(parser);
            if (parser.nextToken() != null) {
                throw Refusal.badRequest("the body goes on after its JSON object");
            }
            return fields;
        } catch (JacksonException e) {
            throw Refusal.badRequest("the body is not valid JSON: " + e.getOriginalMessage());
        }
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public Fields without(Set<String> names) {
        var rest = new Fields();
        rest.values.putAll(values);
        rest.values.keySet().removeAll(names);
        return rest;
    }

    public boolean isText(String name) {
        return values.get(name) instanceof String;
    }

    public String text(String name) {
        return as(String.class, name, values.get(name), "a string");
    }

    public String text(String name, String otherwise) {
        return has(name) ? text(name) : otherwise;
    }

    public boolean flag(String name, boolean otherwise) {
        return has(name) ? as(Boolean.class, name, values.get(name), "true or false") : otherwise;
    }

    public int integer(String name, int least, int otherwise) {
        return has(name) ? atLeast(least, name, values.get(name)) : otherwise;
    }

    public OptionalLong wholeNumber(String name) {
        return has(name)
                ? OptionalLong.of(as(Long.class, name, values.get(name), "a whole number"))
                : OptionalLong.empty();
    }

    public double nonNegative(String name, double otherwise) {
        double value =
                has(name) ? as(Number.class, name, values.get(name), "a number").doubleValue() : otherwise;
        if (value < 0) {
            throw Refusal.badRequest("'" + name + "' must not be negative");
        }
        return value;
    }

    public double within(String name, double least, double most, double otherwise) {
        double value =
                has(name) ? as(Number.class, name, values.get(name), "a number").doubleValue() : otherwise;
        if (value < least || value > most) {
            throw Refusal.badRequest("'" + name + "' must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** An absent object reads as an empty one. */
    public Fields object(String name) {
        return has(name) ? as(Fields.class, name, values.get(name), "an object") : new Fields();
    }

    public List<Fields> objects(String name) {
        return listOf(Fields.class, name, "a list of objects");
    }

    /** One string, a list of them, or none. */
    public List<String> texts(String name) {
        if (!has(name)) {
            return List.of();
        }
        return isText(name) ? List.of(text(name)) : listOf(String.class, name, "a string or a list of strings");
    }

    public int[] tokens(String name) {
        List<Long> items = listOf(Long.class, name, "a list of token ids");
        int[] tokens = new int[items.size()];
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = atLeast(0, name, items.get(i));
        }
        return tokens;
    }

    private <T> List<T> listOf(Class<T> type, String name, String expected) {
        var items = new ArrayList<T>();
        for (Object item : as(List.class, name, values.get(name), expected)) {
            items.add(as(type, name, item, expected));
        }
        return items;
    }

    private static int atLeast(int least, String name, @Nullable Object value) {
        long number = as(Long.class, name, value, "a whole number");
        if (number < least || number > Integer.MAX_VALUE) {
            throw Refusal.badRequest(
                    "'" + name + "' must be from " + least + " to " + Integer.MAX_VALUE + ", not " + number);
        }
        return (int) number;
    }

    private static <T> T as(Class<T> type, String name, @Nullable Object value, String expected) {
        if (value == null || !type.isInstance(value)) {
            throw Refusal.badRequest("'" + name + "' must be " + expected);
        }
        return type.cast(value);
    }

    private static Fields readObject(JsonParser parser) {
        var fields = new Fields();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            Object value = read(parser);
            if (value != null) {
                fields.values.put(name, value);
            }
        }
        return fields;
    }

    private static @Nullable Object read(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser));
                }
                yield items;
            }
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT -> Long.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> Double.valueOf(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> Boolean.valueOf(parser.getBooleanValue());
            default -> null;
        };
    }
}
