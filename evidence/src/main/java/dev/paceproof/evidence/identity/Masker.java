package dev.paceproof.evidence.identity;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Replaces secrets, found by their name or their shape, and reports each value that it replaced. */
final class Masker {
    private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^\\s/?#\"']+(?=@)");
    private static final Pattern KEY_SHAPE = Pattern.compile("(?<![\\w-])(?:hf_[A-Za-z0-9]{20,}|sk-[\\w-]{16,}"
            + "|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\\w{20,}|glpat-[\\w-]{16,}|nvapi-[\\w-]{16,}|AKIA[A-Z0-9]{16})");
    /** {@code --name value}, {@code name=value}, {@code Name: value} or {@code "name": value}, up to the value. */
    private static final Pattern NAMED =
            Pattern.compile("(?<![\\w./-])(?:(-[\\w.-]++)[ \\t]++(?!-)|([\\w.-]++)(?:=|\\\\?[\"']?:[ \\t]*+))");

    private static final Pattern VALUE = Pattern.compile(
            "\\\\\"([^\"\\\\]*+)|\"((?:[^\"\\\\]++|\\\\.)*+)|'([^']*+)|((?i:(?:bearer|basic|token) ++)?[^\\s\"'&;|]++)");
    private static final Pattern FLAG = Pattern.compile("-[\\w.-]+");
    private static final Pattern SCRIPT_FLAG = Pattern.compile("-[a-z]*c");
    /** vLLM takes several keys after one {@code --api-key}. */
    private static final Pattern FURTHER_KEY = Pattern.compile("(?=.*\\d)\\w[\\w-]{7,}");
    /** Switches and references to variables give nothing away, and may change a result. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?i:|0|1|true|false|yes|no|on|off|none|null)|\\$\\{?[A-Z_][A-Z0-9_]*}?");

    private final Consumer<String> found;

    Masker(Consumer<String> found) {
        this.found = found;
    }

    List<String> arguments(List<String> arguments) {
        List<String> masked = new ArrayList<>();
        String previous = "";
        boolean amongKeys = false;
        for (String argument : arguments) {
            boolean isValue =
                    FLAG.matcher(previous).matches() && SecretNames.isSecret(previous) && !argument.startsWith("--");
            if (isValue || (amongKeys && FURTHER_KEY.matcher(argument).matches())) {
                masked.add(hide(argument));
                amongKeys = amongKeys || previous.equals("--api-key");
            } else {
                masked.add(SCRIPT_FLAG.matcher(previous).matches() ? text(argument) : argument(argument));
                amongKeys = false;
            }
            previous = argument;
        }
        return List.copyOf(masked);
    }

    /** In a lone {@code name=value} the value runs to the end, spaces and all, unless it is really a command line. */
    private String argument(String argument) {
        Matcher named = NAMED.matcher(argument);
        if (named.lookingAt() && SecretNames.isSecret(name(named)) && !argument.contains(" -")) {
            return named.group() + hide(argument.substring(named.end()));
        }
        return text(argument);
    }

    SortedMap<String, String> values(Map<String, String> byName) {
        SortedMap<String, String> masked = new TreeMap<>();
        byName.forEach((name, value) -> masked.put(name, SecretNames.isSecret(name) ? hide(value) : text(value)));
        return masked;
    }

    SortedMap<String, JsonNode> fields(Map<String, JsonNode> byName) {
        SortedMap<String, JsonNode> masked = new TreeMap<>();
        byName.forEach((name, value) -> masked.put(name, json(name, value)));
        return masked;
    }

    JsonNode json(String name, JsonNode value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value.isString()) {
            return nodes.stringNode(SecretNames.isSecret(name) ? hide(value.asString()) : shapes(value.asString()));
        }
        if (value.isArray()) {
            ArrayNode masked = nodes.arrayNode();
            value.forEach(element -> masked.add(json(name, element)));
            return masked;
        }
        if (value.isObject()) {
            ObjectNode masked = nodes.objectNode();
            value.properties().forEach(field -> masked.set(field.getKey(), json(field.getKey(), field.getValue())));
            return masked;
        }
        return value;
    }

    /** Masks inside a shell script, a URL or inline JSON. */
    String text(String text) {
        String shaped = shapes(text);
        StringBuilder masked = new StringBuilder();
        Matcher named = NAMED.matcher(shaped);
        Matcher value = VALUE.matcher(shaped);
        int copied = 0;
        while (named.find()) {
            if (named.start() >= copied
                    && SecretNames.isSecret(name(named))
                    && value.region(named.end(), shaped.length()).lookingAt()) {
                int group = 1;
                while (value.group(group) == null) {
                    group++;
                }
                masked.append(shaped, copied, value.start(group)).append(hide(value.group(group)));
                copied = value.end(group);
            }
        }
        return masked.append(shaped, copied, shaped.length()).toString();
    }

    /** Masks only what is a secret wherever it stands, so it is safe on prose. */
    String shapes(String text) {
        String withoutUsers = USER_INFO.matcher(text).replaceAll(user -> {
            found.accept(user.group());
            found.accept(user.group().substring(user.group().indexOf(':') + 1));
            return Secrets.MASK;
        });
        return KEY_SHAPE.matcher(withoutUsers).replaceAll(key -> hide(key.group()));
    }

    private String hide(String value) {
        if (HARMLESS.matcher(value).matches()) {
            return value;
        }
        found.accept(value);
        return Secrets.MASK;
    }

    private static String name(Matcher named) {
        return requireNonNullElse(named.group(1), named.group(2));
    }
}
