package dev.paceproof.simulator.language;

import java.util.Arrays;
import java.util.List;

/**
 * All that the model knows of the tokens so far, and the candidates that follow from it.
 *
 * @param hash a rolling hash of every token
 * @param last the last token
 * @param ownRun how many tokens in a row were among the model's candidates. The end token wins only after such a run,
 *     so that no prompt gets an empty answer.
 * @param script what is left of the answer that a {@link Skills skill} gives, while the tokens follow it
 */
public record Prefix(long hash, int last, int ownRun, List<Integer> script) {
    private static final Prefix EMPTY = new Prefix(0, Vocabulary.START, 0, List.of());

    /** No skill answers a longer conversation, so that a long prompt costs little more than its hash. */
    public static final int MOST_TOKENS_READ = 2048;

    static final int CANDIDATES = 24;
    private static final int SHORTEST_ANSWER = 16;

    /** Of the first {@code length} tokens. */
    public static Prefix of(int[] tokens, int length, Tokenizer tokenizer) {
        int[] opening = tokenizer.encode(ChatTemplate.ANSWER_OPENING);
        int answerAt = Math.min(length, MOST_TOKENS_READ);
        while (answerAt >= opening.length
                && !Arrays.equals(tokens, answerAt - opening.length, answerAt, opening, 0, opening.length)) {
            answerAt--;
        }
        Prefix prefix = EMPTY;
        for (int i = 0; i < length; i++) {
            prefix = prefix.then(tokens[i]);
            if (i + 1 == answerAt && answerAt >= opening.length) {
                prefix = prefix.scripted(tokenizer.decode(Arrays.copyOf(tokens, answerAt - opening.length)), tokenizer);
            }
        }
        return prefix;
    }

    private Prefix scripted(String conversation, Tokenizer tokenizer) {
        return Skills.answer(conversation)
                .map(answer -> new Prefix(
                        hash,
                        last,
                        ownRun,
                        Arrays.stream(tokenizer.encode(answer + Vocabulary.END_TEXT))
                                .boxed()
                                .toList()))
                .orElse(this);
    }

    public Prefix then(int token) {
        // Words outside the vocabulary are never candidates, which spares a long prompt much of the search.
        boolean own = token < Vocabulary.FIRST_WORD + Vocabulary.WORD_COUNT && isCandidate(token);
        return new Prefix(
                Hashes.extend(hash, token),
                token,
                own ? ownRun + 1 : 0,
                !script.isEmpty() && script.getFirst() == token ? script.subList(1, script.size()) : List.of());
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
        if (!script.isEmpty()) {
            int next = script.getFirst();
            Arrays.setAll(tokens, rank -> tokens[rank] == next ? ';' : tokens[rank]);
            tokens[0] = next;
        } else if (Vocabulary.isWord(last) && draw < 2) {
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
