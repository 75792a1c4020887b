package dev.paceproof.cli.options;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.input.Type;
import dev.paceproof.spec.read.ChecksKeys;
import dev.paceproof.spec.read.PolicyKeys;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A mixin with an option for each of some spec keys. Values stay text here, and the spec reader checks them as it does a file's. */
public final class KeyFlags {
    private final Map<Key<?>, OptionSpec> options = new LinkedHashMap<>();
    private final Map<Key<?>, OptionSpec> negations = new LinkedHashMap<>();

    /** Keys that declare no flag are passed over. */
    public KeyFlags(List<Key<?>> keys) {
        for (Key<?> key : keys) {
            key.flag().ifPresent(flag -> options.put(key, option(key, flag)));
            key.flag()
                    .filter(flag -> flag.style() == Flag.Style.ON_OR_OFF)
                    .ifPresent(flag -> negations.put(key, negation(flag)));
        }
    }

    /** The flags that choose the correctness checks, which {@code check} has too. */
    public static KeyFlags ofChecks() {
        return new KeyFlags(checkKeys());
    }

    /** The other flags of {@code policy} and {@code checks}, which only a trial has. */
    public static KeyFlags ofPolicy() {
        List<Key<?>> keys = new ArrayList<>(PolicyKeys.SECTION.keys());
        keys.addAll(PolicyKeys.DAMAGE_KEYS);
        keys.addAll(PolicyKeys.CEILING_FLAGS);
        keys.addAll(ChecksKeys.SECTION.keys());
        keys.removeAll(checkKeys());
        return new KeyFlags(keys);
    }

    private static List<Key<?>> checkKeys() {
        List<Key<?>> keys = new ArrayList<>(ChecksKeys.SECTION.keys());
        keys.removeAll(List.of(ChecksKeys.RIDERS, ChecksKeys.COVERAGE));
        keys.addAll(List.of(PolicyKeys.FIDELITY, PolicyKeys.LOSSY_BUDGET));
        return keys;
    }

    /** Picocli calls this when it builds a command that has this mixin. */
    @CommandLine.Spec
    void addOptionsTo(CommandSpec mixin) {
        options.values().forEach(mixin::addOption);
        negations.values().forEach(mixin::addOption);
    }

    private static OptionSpec negation(Flag flag) {
        return OptionSpec.builder(flag.negation())
                .description("The opposite of " + flag.name() + ".")
                .type(boolean.class)
                .initialValue(false)
                .build();
    }

    private static OptionSpec option(Key<?> key, Flag flag) {
        OptionSpec.Builder option = OptionSpec.builder(flag.names().toArray(String[]::new))
                .description(help(key, flag).replace("%", "%%"));
        return (switch (flag.style()) {
                    case OFF, ON_OR_OFF -> option.type(boolean.class).initialValue(false);
                    case REPEATED, ENTRIES ->
                        option.type(List.class).auxiliaryTypes(String.class).paramLabel(flag.label());
                    // A shell completes file names for a Path.
                    case VALUE, JSON ->
                        option.type(key.type() instanceof Type.FilePath ? Path.class : String.class)
                                .paramLabel(flag.label());
                })
                .build();
    }

    private static String help(Key<?> key, Flag flag) {
        if (!flag.help().isEmpty()) {
            return flag.help();
        }
        StringJoiner help = new StringJoiner(" ").add(key.description());
        if (key.type() instanceof Type.Choice<?> choice && !flag.label().contains("|")) {
            help.add("One of " + String.join(", ", choice.words()) + ".");
        }
        if (flag.style() == Flag.Style.REPEATED || flag.style() == Flag.Style.ENTRIES) {
            help.add("May be repeated.");
        }
        if (!key.describeDefault().isEmpty()) {
            help.add("Default: " + key.describeDefault() + ".");
        }
        return help.toString();
    }

    /** Lays the flags that were given over the file. */
    public void applyTo(Settings settings) {
        negations.forEach((key, negation) -> {
            if (Boolean.TRUE.equals(negation.getValue())) {
                if (has(key)) {
                    throw new InputException(key.flag().orElseThrow().name() + " and " + negation.longestName()
                            + " contradict each other. Leave one out.");
                }
                settings.override(key, negation.longestName(), false);
            }
        });
        for (Key<?> key : options.keySet()) {
            if (has(key)) {
                Flag flag = key.flag().orElseThrow();
                switch (flag.style()) {
                    case VALUE -> settings.override(key, flag.name(), value(key));
                    case OFF -> settings.override(key, flag.name(), false);
                    case ON_OR_OFF -> settings.override(key, flag.name(), true);
                    case REPEATED -> settings.override(key, flag.name(), String.join(",", texts(key)));
                    case ENTRIES -> settings.overrideEntries(key, flag.name(), entries(key));
                    case JSON -> settings.overrideJson(key, flag.name(), (String) value(key));
                }
            }
        }
    }

    public boolean has(Key<?> key) {
        Object value = value(key);
        return value != null && !value.equals(false);
    }

    /** The value of a key that holds a file's path. */
    public @Nullable Path path(Key<String> key) {
        return (Path) value(key);
    }

    /** The error does not repeat the text, which may hold a secret. */
    Map<String, String> entries(Key<?> key) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String entry : texts(key)) {
            String[] nameAndValue = entry.split("[:=]", 2);
            if (nameAndValue.length < 2) {
                throw new InputException(key.flag().orElseThrow().name() + " must be written as 'Name: value'.");
            }
            entries.put(nameAndValue[0].strip(), nameAndValue[1].strip());
        }
        return entries;
    }

    private List<String> texts(Key<?> key) {
        return value(key) instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of();
    }

    private @Nullable Object value(Key<?> key) {
        return requireNonNull(options.get(key), "The key has no flag in this mixin.")
                .getValue();
    }
}
