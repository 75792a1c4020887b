package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Tokenizer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The baseline's tokenizer, with its answers remembered: the same few pieces come up again and again. */
final class Vocabulary {
    private final Tokenizer tokenizer;
    private final Map<String, int[]> ids = new HashMap<>();
    private final Map<Integer, String> pieces = new HashMap<>();

    Vocabulary(Tokenizer tokenizer) {
        this.tokenizer = tokenizer;
    }

    int[] tokenize(String text) throws IOException, InterruptedException {
        int[] known = ids.get(text);
        if (known == null) {
            known = text.isEmpty() ? new int[0] : tokenizer.tokenize(text);
            ids.put(text, known);
        }
        return known;
    }

    String spell(int[] tokens) throws IOException, InterruptedException {
        return tokens.length == 0 ? "" : tokenizer.detokenize(tokens);
    }

    String piece(int id) throws IOException, InterruptedException {
        String known = pieces.get(id);
        if (known == null) {
            known = spell(new int[] {id});
            pieces.put(id, known);
        }
        return known;
    }
}
