package dev.paceproof.spec.input;

import java.util.List;
import java.util.stream.Stream;

/**
 * How a key is given on the command line.
 *
 * @param names the flag and its aliases; errors use the first
 * @param label what stands for its value in the help
 * @param help empty where the key's own description will do
 */
public record Flag(List<String> names, String label, Style style, String help) {
    public enum Style {
        /** One value. Where the flag is repeated, the last wins. */
        VALUE,
        /** No value: it sets a key to false. */
        OFF,
        /** No value: it sets a key to true, and its {@link Flag#negation} sets it to false. */
        ON_OR_OFF,
        /** Each use adds to a list. */
        REPEATED,
        /** Each use adds a {@code Name: value} to a map. */
        ENTRIES,
        /** One value, in JSON. */
        JSON
    }

    public static Flag of(String name, String label) {
        return of(name, label, Style.VALUE);
    }

    public static Flag of(String name, String label, Style style) {
        return new Flag(List.of(name), label, style, "");
    }

    public static Flag off(String name, String help) {
        return new Flag(List.of(name), "", Style.OFF, help);
    }

    public static Flag onOrOff(String name) {
        return of(name, "", Style.ON_OR_OFF);
    }

    /** Such as {@code --no-interleave}. */
    public String negation() {
        return "--no-" + name().substring(2);
    }

    public Flag withAlias(String alias) {
        return new Flag(Stream.concat(names.stream(), Stream.of(alias)).toList(), label, style, help);
    }

    public Flag withHelp(String text) {
        return new Flag(names, label, style, text);
    }

    public String name() {
        return names.getFirst();
    }
}
