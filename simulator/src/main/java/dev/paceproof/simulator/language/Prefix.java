package dev.paceproof.simulator.language;

/**
 * All that the model knows of the tokens so far, and the candidates that follow from it.
 *
 * @param hash a rolling hash of every token
 * @param last the last token
 * @param ownRun how many tokens in a row were among the model's candidates. The end token wins only after such a run,
 *     so that no prompt gets an empty answer.
 */
public record Prefix(long hash, int last, int ownRun) {
    public static final Prefix EMPTY = new Prefix(0, Vocabulary.START, 0);

    static final int CANDIDATES = 24;
    private static final int SHORTEST_ANSWER = 16;

    public static Prefix of(int[] tokens) {
        Prefix prefix = EMPTY;
        for (int token : tokens) {
            prefix = prefix.then(token);
        }
        return prefix;
    }

    public Prefix then(int token) {
        // Words outside the vocabulary are never candidates, which spares a long prompt much of the search.
        boolean own = token < Vocabulary.FIRST_WORD + Vocabulary.WORD_COUNT && isCandidate(token);
        return new Prefix(Hashes.extend(hash, token), token, own ? ownRun + 1 : 0);
    }

    /** The distinct tokens that may come next, the likeliest first. */
    int[] candidates() {
        int[] tokens = new int[CANDIDATES];
        int word = Math.floorMod(hash, Vocabulary.WORD_COUNT);
        int stride = 1 + Math.floorMod(hash >> 16, Vocabulary.WORD_COUNT - 1);
        for (int rank = 0; rank < CANDIDATES; rank++) {
            tokens[rank] = Vocabulary.FIRST_WORD + word;
            word = (word + stride) % Vocabulary.WORD_COUNT;
        }
        int draw = Math.floorMod(hash >> 40, 12);
        if (Vocabulary.isWord(last) && draw < 2) {
            tokens[0] = draw == 0 ? '.' : ',';
        } else if (last == '.' && ownRun >= SHORTEST_ANSWER && draw < 5) {
            tokens[0] = Vocabulary.END;
        }
        return tokens;
    }

    private boolean isCandidate(int token) {
        for (int candidate : candidates()) {
            if (candidate == token) {
                return true;
            }
        }
        return false;
    }
}
