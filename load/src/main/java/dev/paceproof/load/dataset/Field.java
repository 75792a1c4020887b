package dev.paceproof.load.dataset;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a row can say, with the keys and column names that say it, best first. Case and punctuation don't matter. */
enum Field {
    MESSAGES("messages"),
    CONVERSATION("conversations conversation"),
    PROMPT("prompt prompts prompttext textinput question instruction text input query content"),
    SYSTEM("system systemprompt"),
    INPUT_TOKENS("inputlength inputtokens inputlen prompttokens promptlen contexttokens requesttokens"),
    OUTPUT_TOKENS("outputtokens maxtokens maxcompletiontokens maxnewtokens outputlength outputlen outputtokenscount"
            + " generatedtokens responsetokens"),
    BLOCK_IDS("hashids"),
    TIMESTAMP_MS("timestamp timestampms"),
    TIMESTAMP_S("timestamps arrivedat"),
    /** The request inside a line of an OpenAI batch file. */
    BODY("body");

    private static final Map<String, Field> BY_NAME = new HashMap<>();

    static {
        for (Field field : values()) {
            for (String name : field.names.split(" ", -1)) {
                BY_NAME.put(name, field);
            }
        }
    }

    private final String names;

    Field(String names) {
        this.names = names;
    }

    static @Nullable Field named(String key) {
        // Without its underscore, timestamp_s is a plural that names no unit.
        return key.strip().equalsIgnoreCase("timestamps") ? TIMESTAMP_MS : BY_NAME.get(plain(key));
    }

    static boolean namesPrompts(String key) {
        Field field = named(key);
        return field == PROMPT || field == INPUT_TOKENS;
    }

    /** Lower for the better of two keys of this field. */
    int rank(String key) {
        return (" " + names + " ").indexOf(" " + plain(key) + " ");
    }

    static String plain(String key) {
        StringBuilder letters = new StringBuilder(key.length());
        for (int i = 0; i < key.length(); i++) {
            if (Character.isLetterOrDigit(key.charAt(i))) {
                letters.append(Character.toLowerCase(key.charAt(i)));
            }
        }
        return letters.toString();
    }
}
