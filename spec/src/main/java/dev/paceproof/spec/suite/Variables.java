package dev.paceproof.spec.suite;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.spec.input.Fields;
import dev.paceproof.spec.input.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntBinaryOperator;

/** Draws a task's {@code vars}. Each may be made from those before it. */
final class Variables {
    static final List<String> KEYS = List.of("between", "one_of", "sum", "difference", "product", "largest");
    private static final int LARGEST = 1_000_000_000;

    private final Map<String, Value> drawn = new LinkedHashMap<>();
    private final Random random;

    private Variables(Random random) {
        this.random = random;
    }

    static Map<String, Value> draw(Value definitions, Random random) {
        Variables variables = new Variables(random);
        definitions.entries().forEach((name, rule) -> variables.drawn.put(name, variables.draw(rule)));
        return variables.drawn;
    }

    private Value draw(Value definition) {
        Fields rule = Fields.of(definition, "vars", KEYS);
        List<String> given =
                KEYS.stream().filter(key -> rule.get(key).isPresent()).toList();
        if (given.size() != 1) {
            throw definition.error("needs exactly one of " + String.join(", ", KEYS) + ".");
        }
        Value list = rule.get(given.getFirst()).orElseThrow();
        List<Value> items = list.items();
        if (items.isEmpty()) {
            throw list.error("is empty. List at least one value.");
        }
        try {
            return switch (given.getFirst()) {
                case "one_of" -> items.get(random.nextInt(items.size()));
                case "between" -> between(list);
                case "sum" -> fold(list, Math::addExact);
                case "difference" -> fold(list, Math::subtractExact);
                case "product" -> fold(list, Math::multiplyExact);
                default -> fold(list, Math::max);
            };
        } catch (ArithmeticException e) {
            throw list.error("comes to more than 2 billion. Use smaller numbers.");
        }
    }

    private Value between(Value range) {
        List<Value> ends = range.items();
        if (ends.size() != 2 || operand(ends.getFirst()) > operand(ends.getLast())) {
            throw range.error("must be two whole numbers, the lower first, such as [1, 9].");
        }
        int low = operand(ends.getFirst());
        return range.withNumber(low + random.nextInt(operand(ends.getLast()) - low + 1));
    }

    private Value fold(Value list, IntBinaryOperator step) {
        return list.withNumber(
                list.items().stream().mapToInt(this::operand).reduce(step).orElseThrow());
    }

    private int operand(Value item) {
        Value earlier = drawn.get(item.text());
        if (earlier == null && item.text().matches("[A-Za-z_]\\w*")) {
            throw item.error("names \"" + item.text() + "\", which is not among the variables before it.");
        }
        return requireNonNullElse(earlier, item).integer(-LARGEST, LARGEST);
    }
}
