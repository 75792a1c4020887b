package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code {{name}}} throughout a value, which keeps its lines for errors. */
record Placeholders(Map<String, Value> variables, UnaryOperator<String> escape) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*(\\w+)\\s*}}");

    Node fill(Node node) {
        return switch (node) {
            case Node.Empty _ -> node;
            case Node.Scalar scalar -> fill(scalar);
            case Node.Sequence list ->
                new Node.Sequence(
                        list.origin(), list.items().stream().map(this::fill).toList());
            case Node.Mapping map ->
                new Node.Mapping(
                        map.origin(),
                        map.entries().stream()
                                .map(entry -> new Node.Entry(entry.origin(), entry.key(), fill(entry.value())))
                                .toList());
        };
    }

    private Node fill(Node.Scalar scalar) {
        Matcher alone = PLACEHOLDER.matcher(scalar.text());
        if (alone.matches()) {
            // It keeps its type, so that a number or a list stays one in JSON.
            Node whole = variable(scalar, alone.group(1)).node();
            return whole instanceof Node.Scalar text
                    ? new Node.Scalar(scalar.origin(), escape.apply(text.text()), text.quoted())
                    : whole;
        }
        StringBuilder filled = new StringBuilder();
        Matcher each = PLACEHOLDER.matcher(scalar.text());
        while (each.find()) {
            each.appendReplacement(
                    filled,
                    Matcher.quoteReplacement(
                            escape.apply(variable(scalar, each.group(1)).text())));
            if (filled.length() > Settings.FILE_LIMIT_BYTES) {
                throw new InputException(
                        scalar.origin() + ": with its variables, this text is past the limit of 1 MiB. Shorten it.");
            }
        }
        return new Node.Scalar(scalar.origin(), each.appendTail(filled).toString(), scalar.quoted());
    }

    private Value variable(Node.Scalar place, String name) {
        Value value = variables.get(name);
        if (value == null) {
            throw new InputException(place.origin() + ": {{" + name + "}} is not defined. The variables here are "
                    + String.join(", ", new TreeSet<>(variables.keySet())) + ".");
        }
        return value;
    }
}
