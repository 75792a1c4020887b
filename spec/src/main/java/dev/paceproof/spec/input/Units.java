package dev.paceproof.spec.input;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers with units as people type them. Each method gives nothing for text that it would have to guess at. */
public final class Units {
    private static final String NUMBER = "(\\d+(?:\\.\\d*)?|\\.\\d+)";
    private static final Pattern PLAIN = Pattern.compile("[+-]?" + NUMBER + "(?:e[+-]?\\d{1,3})?");
    private static final Pattern AMOUNT = Pattern.compile(NUMBER + "([a-zµ]+)");
    private static final Map<String, Double> MILLISECONDS = table(Map.of(
            "us µs", 0.001,
            "ms msec millisecond milliseconds", 1.0,
            "s sec secs second seconds", 1e3,
            "m min mins minute minutes", 6e4,
            "h hr hrs hour hours", 3.6e6,
            "d day days", 8.64e7));
    private static final Map<String, Double> BYTES = table(Map.of(
            "b",
            1.0,
            "kb",
            1e3,
            "mb",
            1e6,
            "gb",
            1e9,
            "tb",
            1e12,
            "k ki kib",
            0x1p10,
            "m mi mib",
            0x1p20,
            "g gi gib",
            0x1p30,
            "t ti tib",
            0x1p40));

    private Units() {}

    public static OptionalDouble number(String text) {
        String clean = clean(text);
        return PLAIN.matcher(clean).matches() ? OptionalDouble.of(Double.parseDouble(clean)) : OptionalDouble.empty();
    }

    /** {@code 2%} or {@code 0.02}. A bare 1 or more could mean either, and is refused. */
    public static OptionalDouble share(String text) {
        String clean = clean(text);
        if (clean.endsWith("%")) {
            return number(clean.substring(0, clean.length() - 1)).stream()
                    .map(percent -> percent / 100)
                    .findFirst();
        }
        return number(clean).stream().filter(share -> share < 1).findFirst();
    }

    /** A share as {@link #share} reads it back, such as {@code 2%}. */
    public static String percent(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }

    /** {@code 50ms}, {@code 2.5 s} or {@code 1h30m}. */
    public static OptionalDouble milliseconds(String text) {
        return amount(text, MILLISECONDS);
    }

    /** {@code 512MiB} or {@code 2 GB}. */
    public static OptionalDouble bytes(String text) {
        return amount(text, BYTES);
    }

    private static OptionalDouble amount(String text, Map<String, Double> units) {
        String clean = clean(text);
        Matcher part = AMOUNT.matcher(clean);
        double total = 0;
        int end = 0;
        while (part.region(end, clean.length()).lookingAt()) {
            Double unit = units.get(part.group(2));
            if (unit == null) {
                return OptionalDouble.empty();
            }
            total += Double.parseDouble(part.group(1)) * unit;
            end = part.end();
        }
        return end > 0 && end == clean.length() ? OptionalDouble.of(total) : OptionalDouble.empty();
    }

    /** A comma is a decimal mark unless three digits follow it, where it might group thousands. */
    private static String clean(String text) {
        return text.toLowerCase(Locale.ROOT)
                .replaceAll("(?<=\\d)\\h+(?=\\d{1,2}(?!\\d))", "#")
                .replaceAll("[\\h\\v_]", "")
                .replaceAll("(?<=\\d),(?=\\d{1,2}(?!\\d))", ".");
    }

    private static Map<String, Double> table(Map<String, Double> spellings) {
        Map<String, Double> units = new HashMap<>();
        spellings.forEach(
                (names, size) -> Pattern.compile(" ").splitAsStream(names).forEach(name -> units.put(name, size)));
        return units;
    }
}
