package dev.paceproof.load.dataset.row;

import dev.paceproof.evidence.spec.DatasetOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a row can say, with the keys and column names that say it, best first. Case and punctuation don't matter. */
public enum Part {
    MESSAGES("messages"),
    CONVERSATION("conversations conversation"),
    PROMPT("prompt prompts prompttext textinput question instruction text texts input query content"),
    TURNS("turns"),
    SYSTEM("system systemprompt instructions"),
    /** What a question is about. */
    CONTEXT("context contexts passage passages article document paragraph"),
    IMAGES("images image imagefiles imageurl"),
    TOOLS("tools function"),
    TEMPERATURE("temperature"),
    /** A recorded answer, which gives a length. Only {@code --column} names it. */
    ANSWER(""),
    INPUT_TOKENS(
            "inputlength inputtokens inputlen prompttokens promptlen contexttokens requesttokens numprefilltokens prefilltokens numinputtokens numprompttokens isl"),
    OUTPUT_TOKENS(
            "outputtokens maxtokens maxcompletiontokens maxnewtokens outputlength outputlen outputtokenscount"
                    + " generatedtokens responsetokens maxoutputtokens numdecodetokens decodetokens numoutputtokens completiontokens osl"),
    HASH_IDS("hashids"),
    TIMESTAMP("arrivedat timestamps timestamp timestampms timestampus timestampns arrivaltime"),
    SESSION_ID("sessionid conversationid"),
    DELAY("delay delayms delays thinktimems thinktimes"),
    CATEGORY("category");

    private static final Map<String, Part> BY_NAME = new HashMap<>();

    static {
        for (Part part : values()) {
            Stream.of(part.names.split(" ", -1))
                    .filter(name -> !name.isEmpty())
                    .forEach(name -> BY_NAME.put(name, part));
        }
    }

    private final String names;

    Part(String names) {
        this.names = names;
    }

    static @Nullable Part named(String plainKey) {
        return BY_NAME.get(plainKey);
    }

    /** Whether a table whose header has this column holds prompts or their lengths. */
    public static boolean namesPrompts(String column, DatasetOptions options) {
        String key = plain(column);
        Part part = named(key);
        return part == PROMPT
                || part == INPUT_TOKENS
                || part == MESSAGES
                || options.columns().values().stream()
                        .anyMatch(name -> plain(name).equals(key));
    }

    /** Lower for the better of two keys of this part. */
    int rank(String plainKey) {
        return (" " + names + " ").indexOf(" " + plainKey + " ");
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
