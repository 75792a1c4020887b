package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Tokenizer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The baseline's tokenizer, for text in the middle of an answer. Some tokenizers add a space before a text and strip one
 * from its spelling, so text and tokens are sent after an anchor, which is then taken off.
 */
final class Lexicon {
    /** A token of the template's and not of the prose, which a parser may leave out of the text. */
    private static final Pattern MARK = Pattern.compile("<\\S+>|\\[/?[A-Z_]{3,}]|◁\\S+▷|\\[e~\\[");

    /** The marks that a model writes in mid-answer. Any other may be an end token. */
    private static final Pattern INNER_MARK = Pattern.compile("(?i)think|reason|tool|channel|message|constrain");

    private static final int LONGEST_REMEMBERED_CHARS = 64;

    private final Tokenizer tokenizer;
    private final KnownTokens known;

    Lexicon(Tokenizer tokenizer, KnownTokens known) {
        this.tokenizer = tokenizer;
        this.known = known;
    }

    int[] tokenize(String text) throws IOException, InterruptedException {
        int[] x = alone("x");
        if (!text.isEmpty() && (x.length > 1 || (x.length == 1 && !piece(x[0]).equals("x")))) {
            int[] anchor = alone("\n");
            int[] both = alone("\n" + text);
            if (Arrays.mismatch(anchor, both) == anchor.length) {
                return Arrays.copyOfRange(both, anchor.length, both.length);
            }
        }
        return alone(text);
    }

    private int[] alone(String text) throws IOException, InterruptedException {
        int[] ids = text.isEmpty() ? new int[0] : known.ids.get(text);
        if (ids == null) {
            ids = tokenizer.tokenize(text);
            if (text.length() <= LONGEST_REMEMBERED_CHARS) {
                known.ids.put(text, ids);
            }
        }
        return ids;
    }

    String spell(int[] ids) throws IOException, InterruptedException {
        if (ids.length == 0) {
            return "";
        }
        String spelt = tokenizer.detokenize(
                IntStream.concat(Arrays.stream(alone("x")), Arrays.stream(ids)).toArray());
        return spelt.substring(spelt.indexOf('x') + 1);
    }

    String piece(int id) throws IOException, InterruptedException {
        String piece = known.pieces.get(id);
        if (piece == null) {
            piece = spell(new int[] {id});
            known.pieces.put(id, piece);
        }
        return piece;
    }

    boolean isMark(int id) throws IOException, InterruptedException {
        return !known.plain.contains(id) && MARK.matcher(piece(id)).matches();
    }

    boolean mayEnd(int id) throws IOException, InterruptedException {
        return isMark(id) && !INNER_MARK.matcher(piece(id)).find();
    }

    /** The marks among many tokens, in far fewer requests than one for each. */
    Set<Integer> marksAmong(IntStream ids) throws IOException, InterruptedException {
        int[] all = ids.filter(id -> id >= 0 && !known.plain.contains(id))
                .distinct()
                .toArray();
        sift(Arrays.stream(all).filter(id -> !known.pieces.containsKey(id)).toArray());
        Set<Integer> marks = new TreeSet<>();
        for (int id : all) {
            if (isMark(id)) {
                marks.add(id);
            }
        }
        return marks;
    }

    private void sift(int[] ids) throws IOException, InterruptedException {
        if (ids.length < 2) {
            return;
        }
        if (MARK.matcher(spell(ids)).find()) {
            sift(Arrays.copyOf(ids, ids.length / 2));
            sift(Arrays.copyOfRange(ids, ids.length / 2, ids.length));
        } else {
            Arrays.stream(ids).forEach(known.plain::add);
        }
    }

    /** Some engines spell an id beyond their vocabulary as nothing, and fail when they are fed it. */
    boolean has(int[] ids) throws InterruptedException {
        int highest = Arrays.stream(ids).max().orElse(-1);
        try {
            if (highest > known.highestId && !piece(highest).isEmpty()) {
                known.highestId = highest;
            }
        } catch (IOException e) {
            // Such an id is the candidate's doing, and must not count as a failure of the baseline.
            return false;
        }
        return highest <= known.highestId;
    }
}
