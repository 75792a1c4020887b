package dev.paceproof.spec.input;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One value from a file or a flag. Each conversion either succeeds or names the value's place and the mend. */
public final class Value {
    private final Node node;
    private final String name;
    private final Path folder;

    /** The name is empty for a flag, whose origin says it all. */
    Value(Node node, String name, Path folder) {
        this.node = node;
        this.name = name;
        this.folder = folder;
    }

    /** A flag's text, whose relative paths start at the working directory. */
    public static Value ofFlag(String flag, String text) {
        return new Value(new Node.Scalar(flag, text, false), "", Path.of("").toAbsolutePath());
    }

    Node node() {
        return node;
    }

    /** Where this value's relative paths start. */
    public Path folder() {
        return folder;
    }

    public InputException error(String problem) {
        return new InputException(node.origin() + (name.isEmpty() ? "" : ": " + name) + " " + problem);
    }

    public boolean isNull() {
        return node instanceof Node.Empty;
    }

    public boolean isList() {
        return node instanceof Node.Sequence;
    }

    public String text() {
        return switch (node) {
            case Node.Scalar scalar -> scalar.text();
            // YAML reads an unquoted {port} as a map of one key.
            case Node.Mapping map
            when map.entries().size() == 1 && map.entries().getFirst().value() instanceof Node.Empty ->
                "{" + map.entries().getFirst().key() + "}";
            default -> throw error("must be a single value, such as a word or a number.");
        };
    }

    public Path path() {
        String text = text().strip();
        try {
            return text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : folder.resolve(text).normalize();
        } catch (InvalidPathException e) {
            throw error("is not a valid path: " + e.getReason() + ".");
        }
    }

    public int integer(int min, int max) {
        double number = Units.number(text()).orElse(Double.NaN);
        if (number != Math.rint(number) || number < min || number > max) {
            throw expected("a whole number from " + min + " to " + max);
        }
        return (int) number;
    }

    public long seed() {
        try {
            return Long.parseLong(text().strip());
        } catch (NumberFormatException e) {
            throw expected("a whole number");
        }
    }

    public double number(double min, double max) {
        return within(Units.number(text()), min, max, "a number from " + plain(min) + " to " + plain(max));
    }

    public double share(double max) {
        return within(Units.share(text()), 0, max, "a percentage from 0% to " + plain(max * 100) + "%, such as 2%");
    }

    /** A time that needs its unit, since a bare number could be seconds or milliseconds. */
    public double milliseconds() {
        return within(Units.milliseconds(text()), 0.001, 8.64e9, "a time with its unit, such as 50ms or 2s");
    }

    /** A span of at most 100 days, in milliseconds. A bare number is seconds. */
    public long spanMs() {
        OptionalDouble seconds = Units.number(text());
        OptionalDouble ms =
                seconds.isPresent() ? OptionalDouble.of(seconds.getAsDouble() * 1000) : Units.milliseconds(text());
        return Math.round(within(ms, 1, 8.64e9, "a time above zero, such as 90s, 30m or 2h"));
    }

    public long bytes() {
        return Math.round(within(Units.bytes(text()), 1, 1e16, "a size with its unit, such as 512MiB or 2GB"));
    }

    public int bytesUpTo(int maxMib) {
        if (bytes() > (long) maxMib << 20) {
            throw error("must be at most " + maxMib + "MiB.");
        }
        return (int) bytes();
    }

    public boolean yesOrNo() {
        return switch (text().strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw expected("true or false");
        };
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        String word = Fields.normal(text());
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> Json.word(constant).equals(word))
                .findFirst()
                .orElseThrow(() ->
                        expected("one of " + constants.stream().map(Json::word).collect(joining(", "))));
    }

    /** A list's items; a single value is a list of one. */
    public List<Value> items() {
        return node instanceof Node.Sequence list
                ? list.items().stream()
                        .map(item -> new Value(item, name, folder))
                        .toList()
                : List.of(this);
    }

    /** Like {@link #items}, but {@code 128,512} is a list of two. */
    public List<Value> commaSeparated() {
        if (!(node instanceof Node.Scalar scalar)) {
            return items();
        }
        return Arrays.stream(scalar.text().split(",", -1))
                .map(part -> new Value(new Node.Scalar(node.origin(), part.strip(), false), name, folder))
                .toList();
    }

    /** A map whose keys are the user's own, in their order and letter case. */
    public Map<String, Value> entries() {
        Map<String, Value> entries = new LinkedHashMap<>();
        rawEntries(UnaryOperator.identity()).forEach((key, entry) -> entries.put(key, child(key, entry.value())));
        return entries;
    }

    Map<String, Node.Entry> rawEntries(UnaryOperator<String> normalKey) {
        if (isNull()) {
            return Map.of();
        }
        if (!(node instanceof Node.Mapping mapping)) {
            throw error((name.isEmpty() ? "does not hold" : "must hold") + " keys and values, written as key: value.");
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        for (Node.Entry entry : mapping.entries()) {
            Node.Entry earlier = entries.put(normalKey.apply(entry.key()), entry);
            if (earlier != null) {
                throw new InputException(entry.origin() + ": the key \"" + entry.key()
                        + "\" is repeated; it first appears at " + earlier.origin() + ". Keep one.");
            }
        }
        return entries;
    }

    Value child(String key, Node value) {
        return new Value(value, name.isEmpty() ? key : name + "." + key, folder);
    }

    /** With each {@code {{name}}} filled in. With no variables at all, braces are ordinary text. */
    public Value substituted(Map<String, Value> variables, UnaryOperator<String> escape) {
        return variables.isEmpty() ? this : new Value(new Placeholders(variables, escape).fill(node), name, folder);
    }

    /** A number that stands in this value's place. */
    public Value withNumber(int number) {
        return withText(Integer.toString(number));
    }

    /** A text that stands in this value's place, such as a part of it. */
    public Value withText(String text) {
        return new Value(new Node.Scalar(node.origin(), text, false), name, folder);
    }

    /** A map that holds this value alone. */
    public Value under(String key) {
        return new Value(
                new Node.Mapping(node.origin(), List.of(new Node.Entry(node.origin(), key, node))), name, folder);
    }

    /** A list of that value, and then this one. */
    public Value after(Value first) {
        return new Value(new Node.Sequence(node.origin(), List.of(first.node, node)), name, folder);
    }

    /** Like {@link #json}, but a lone number that would not read back as it was typed, such as a revision of 1.10 or 12e4567, stays text. */
    public JsonNode jsonAsTyped() {
        JsonNode parsed = json();
        return node instanceof Node.Scalar scalar
                        && parsed.isNumber()
                        && !parsed.toString().equals(scalar.text())
                ? JsonNodeFactory.instance.stringNode(scalar.text())
                : parsed;
    }

    public JsonNode json() {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (node) {
            case Node.Empty _ -> nodes.nullNode();
            case Node.Sequence _ ->
                nodes.arrayNode().addAll(items().stream().map(Value::json).toList());
            case Node.Mapping _ -> {
                ObjectNode object = nodes.objectNode();
                entries().forEach((key, value) -> object.set(key, value.json()));
                yield object;
            }
            case Node.Scalar scalar ->
                !scalar.quoted() && scalar.text().matches("(?i)true|false|-?(0|[1-9]\\d*)(\\.\\d+)?(e[+-]?\\d+)?")
                        ? Json.MAPPER.readTree(scalar.text().toLowerCase(Locale.ROOT))
                        : nodes.stringNode(scalar.text());
        };
    }

    private double within(OptionalDouble parsed, double min, double max, String what) {
        if (parsed.isEmpty() || parsed.getAsDouble() < min || parsed.getAsDouble() > max) {
            throw expected(what);
        }
        return parsed.getAsDouble();
    }

    private InputException expected(String what) {
        String text = text();
        return error(
                "must be " + what + ", not \"" + (text.length() > 60 ? text.substring(0, 60) + "…" : text) + "\".");
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
