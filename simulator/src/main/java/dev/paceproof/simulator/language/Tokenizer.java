package dev.paceproof.simulator.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns any text into tokens and back. A run of ASCII letters and digits, with the space before it, is one token, and
 * everything else is its UTF-8 bytes.
 *
 * <p>A word outside the vocabulary gets its id from a hash, so every launch agrees on it. Only the way back needs
 * memory: the most recent words are remembered, and a word whose id another one holds is spelt in bytes.
 */
public final class Tokenizer {
    private static final int FIRST_HASHED_ID = 1_000;
    private static final int LONGEST_WORD = 40;
    private static final int REMEMBERED_WORDS = 1 << 19;

    private final LinkedHashMap<Integer, String> remembered = new LinkedHashMap<>(1_024, 0.75f, true);

    private final Map<String, Integer> marks;

    public Tokenizer() {
        this(false);
    }

    /** For a model that {@code thinks}, the marks around reasoning are tokens. */
    public Tokenizer(boolean thinks) {
        marks = thinks
                ? Map.of(Vocabulary.THINK_TEXT, Vocabulary.THINK, Vocabulary.THINK_END_TEXT, Vocabulary.THINK_END)
                : Map.of();
    }

    public int[] encode(String text) {
        int[] tokens = new int[text.getBytes(UTF_8).length];
        int count = 0;
        int at = 0;
        while (at < text.length()) {
            int end = endOfPiece(text, at);
            String piece = text.substring(at, end);
            Integer id = idOf(piece);
            if (id != null) {
                tokens[count++] = id;
            } else {
                for (byte part : piece.getBytes(UTF_8)) {
                    tokens[count++] = part & 0xFF;
                }
            }
            at = end;
        }
        return Arrays.copyOf(tokens, count);
    }

    /** An id that this launch has not handed out, or has forgotten, reads as U+FFFD. */
    public String decode(int... tokens) {
        var bytes = new ByteArrayOutputStream();
        for (int token : tokens) {
            if (token < Vocabulary.START) {
                bytes.write(token);
            } else {
                bytes.writeBytes(textOf(token).getBytes(UTF_8));
            }
        }
        return bytes.toString(UTF_8);
    }

    private int endOfPiece(String text, int start) {
        if (text.charAt(start) == '<') {
            for (String mark : marks.keySet()) {
                if (text.startsWith(mark, start)) {
                    return start + mark.length();
                }
            }
        }
        if (text.startsWith(Vocabulary.START_TEXT, start)) {
            return start + Vocabulary.START_TEXT.length();
        }
        if (text.startsWith(Vocabulary.END_TEXT, start)) {
            return start + Vocabulary.END_TEXT.length();
        }
        int end = text.charAt(start) == ' ' ? start + 1 : start;
        while (end < text.length() && end - start < LONGEST_WORD && isWordCharacter(text.charAt(end))) {
            end++;
        }
        return end > start ? end : text.offsetByCodePoints(start, 1);
    }

    private static boolean isWordCharacter(char c) {
        return c < 128 && Character.isLetterOrDigit(c);
    }

    private @Nullable Integer idOf(String piece) {
        if (piece.equals(Vocabulary.START_TEXT)) {
            return Vocabulary.START;
        }
        if (piece.equals(Vocabulary.END_TEXT)) {
            return Vocabulary.END;
        }
        if (marks.containsKey(piece)) {
            return marks.get(piece);
        }
        if (piece.length() == 1 || !isWordCharacter(piece.charAt(1))) {
            return null;
        }
        Integer common = Vocabulary.idOf(piece);
        return common != null ? common : remember(piece);
    }

    private synchronized @Nullable Integer remember(String word) {
        int id = FIRST_HASHED_ID + Math.floorMod(Hashes.of(word), Integer.MAX_VALUE - FIRST_HASHED_ID);
        String holder = remembered.putIfAbsent(id, word);
        if (remembered.size() > REMEMBERED_WORDS) {
            remembered.pollFirstEntry();
        }
        return holder == null || holder.equals(word) ? id : null;
    }

    private String textOf(int token) {
        if (token == Vocabulary.START) {
            return Vocabulary.START_TEXT;
        }
        if (token == Vocabulary.END) {
            return Vocabulary.END_TEXT;
        }
        if (!marks.isEmpty() && (token == Vocabulary.THINK || token == Vocabulary.THINK_END)) {
            return token == Vocabulary.THINK ? Vocabulary.THINK_TEXT : Vocabulary.THINK_END_TEXT;
        }
        return Vocabulary.isWord(token) ? Vocabulary.word(token) : recall(token);
    }

    private synchronized String recall(int token) {
        return remembered.getOrDefault(token, "\uFFFD");
    }
}
