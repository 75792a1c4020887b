package dev.paceproof.evidence.identity;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Puts secrets back into a side that was read from evidence or a ledger, from sides that the user has given again. */
public final class SecretValues {
    private SecretValues() {}

    /** A masked text is known by the name or the word before it. An {@link InputException} if no given side has it. */
    public static Side restore(Side masked, List<Side> given) {
        if (!Json.pretty(masked).contains(Secrets.MASK)) {
            return masked;
        }
        Map<List<String>, String> values = new HashMap<>();
        given.forEach(
                side -> learn("", Json.MAPPER.valueToTree(Secrets.mask(side)), Json.MAPPER.valueToTree(side), values));
        return Json.MAPPER.treeToValue(fill("", Json.MAPPER.valueToTree(masked), values), Side.class);
    }

    private static void learn(String before, JsonNode masked, JsonNode plain, Map<List<String>, String> values) {
        if (masked.isString()) {
            values.putIfAbsent(List.of(before, masked.asString()), plain.asString());
        }
        masked.properties()
                .forEach(field -> learn(field.getKey(), field.getValue(), plain.path(field.getKey()), values));
        for (int i = 0; masked.isArray() && i < masked.size(); i++) {
            learn(i == 0 ? "" : masked.get(i - 1).asString(""), masked.get(i), plain.path(i), values);
        }
    }

    private static JsonNode fill(String before, JsonNode masked, Map<List<String>, String> values) {
        if (masked.isString() && masked.asString().contains(Secrets.MASK)) {
            return JsonNodeFactory.instance.stringNode(Optional.ofNullable(
                            values.get(List.of(before, masked.asString())))
                    .orElseThrow(() -> new InputException("A recorded side had a secret after " + Format.quoted(before)
                            + ", which is never stored. Give it again, in the file or on the command line.")));
        }
        JsonNode filled = masked.deepCopy();
        masked.properties()
                .forEach(
                        field -> filled.asObject().set(field.getKey(), fill(field.getKey(), field.getValue(), values)));
        for (int i = 0; masked.isArray() && i < masked.size(); i++) {
            filled.asArray().set(i, fill(i == 0 ? "" : masked.get(i - 1).asString(""), masked.get(i), values));
        }
        return filled;
    }
}
