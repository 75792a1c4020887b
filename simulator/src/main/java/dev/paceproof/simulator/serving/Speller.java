package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Tokenizer;
import dev.paceproof.simulator.language.Utf8;
import java.util.Arrays;

/** Turns an answer's tokens into text one by one, holding back bytes until their character is whole. */
final class Speller {
    private final Tokenizer tokenizer;
    private final boolean joinsBytes;
    private int[] held = {};
    private int bytesDue;

    /** Unless it {@code joinsBytes}, a character of several tokens comes out as U+FFFD. */
    Speller(Tokenizer tokenizer, boolean joinsBytes) {
        this.tokenizer = tokenizer;
        this.joinsBytes = joinsBytes;
    }

    String spell(int token) {
        int[] tokens = Arrays.copyOf(held, held.length + 1);
        tokens[held.length] = token;
        bytesDue = Utf8.bytesDueAfter(bytesDue, token);
        if (bytesDue > 0) {
            held = tokens;
            return "";
        }
        held = new int[0];
        String text = tokenizer.decode(tokens);
        return joinsBytes || tokens.length == 1 ? text : text.replaceAll("[^\\x00-\\x7F]", "\uFFFD");
    }
}
