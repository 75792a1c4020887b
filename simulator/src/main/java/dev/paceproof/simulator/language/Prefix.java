package dev.paceproof.simulator.language;

import java.util.List;
import java.util.function.IntPredicate;

/**
 * All that the model knows of the tokens so far, and the candidates that follow from it.
 *
 * @param hash a rolling hash of every token
 * @param last the last token
 * @param ownRun how many tokens in a row were among the model's candidates. The end token wins only after such a run,
 *     so that no prompt gets an empty answer.
 * @param script what is left of the answer that a {@link Skills skill} gives, while the tokens follow it
 * @param bytesDue how many bytes the last character lacks
 * @param thought how many tokens of reasoning there are so far, or a negative state outside the reasoning
 */
public record Prefix(
        Language language,
        long hash,
        int last,
        int ownRun,
        List<Integer> script,
        Alphabet alphabet,
        int bytesDue,
        int thought) {
    /** In a script, any word. */
    static final int ANY_WORD = -1;

    /** In a script, any digit but 0. */
    static final int ANY_DIGIT = -2;

    private static final int NOT_THINKING = -1;
    private static final int ABOUT_TO_THINK = -2;
    private static final int SHORTEST_ANSWER = 16;
    private static final double LEAD_OF_A_SKILL = 9;
    private static final double LEAD_OF_A_CERTAINTY = 16;

    /** Of the first {@code length} tokens, as if none of them were the model's own. It costs little more than a hash. */
    static Prefix skimmed(Language language, int[] tokens, int length) {
        long hash = 0;
        Alphabet alphabet = Alphabet.LATIN;
        for (int i = 0; i < length; i++) {
            hash = Hashes.extend(hash, tokens[i]);
            alphabet = language.realistic() ? alphabet.after(tokens[i]) : alphabet;
        }
        return new Prefix(
                language,
                hash,
                length == 0 ? Vocabulary.START : tokens[length - 1],
                0,
                List.of(),
                alphabet,
                0,
                NOT_THINKING);
    }

    /** Where an answer opens. Its script waits until the reasoning is over. */
    Prefix answering(List<Integer> answer) {
        return new Prefix(
                language, hash, last, ownRun, answer, alphabet, 0, language.thinks() ? ABOUT_TO_THINK : NOT_THINKING);
    }

    /** As if the earlier tokens had been others. */
    public Prefix misread() {
        return new Prefix(language, Hashes.extend(hash, -4), last, ownRun, List.of(), alphabet, bytesDue, thought);
    }

    public Prefix then(int token) {
        int thoughtAfter = thoughtAfter(token);
        boolean waits = thoughtAfter >= 0 || (thought >= 0 && token == Vocabulary.THINK_END);
        // Words outside the vocabulary are never candidates, which spares a long prompt much of the search.
        boolean own = !waits && token < Vocabulary.FIRST_WORD + Vocabulary.WORD_COUNT && isCandidate(token);
        return new Prefix(
                language,
                Hashes.extend(hash, token),
                token,
                own ? ownRun + 1 : 0,
                waits ? script : followsScript(token) ? script.subList(1, script.size()) : List.of(),
                language.realistic() ? alphabet.after(token) : alphabet,
                Utf8.bytesDueAfter(bytesDue, token),
                thoughtAfter);
    }

    /** Whether the reasoning is still to come, or under way. */
    public boolean thinking() {
        return thought != NOT_THINKING;
    }

    /** How many tokens of a skill's answer are left, the end token among them; 0 while no skill speaks. */
    public int scriptedTokens() {
        return thinking() ? 0 : script.size();
    }

    /** The tokens that a grammar would allow here. */
    public IntPredicate grammatical() {
        Candidates candidates = candidates();
        return token -> candidates.contains(token, candidates.sensible());
    }

    Candidates candidates() {
        int[] tokens = words();
        if (thought == ABOUT_TO_THINK || (thought >= language.thinkingTokens() && bytesDue == 0)) {
            tokens[0] = thought == ABOUT_TO_THINK ? Vocabulary.THINK : Vocabulary.THINK_END;
            return new Candidates(tokens, 1, LEAD_OF_A_CERTAINTY);
        }
        if (scriptedTokens() > 0) {
            return scripted(tokens, script.getFirst());
        }
        int draw = Math.floorMod(hash >> 40, 12);
        boolean latin = alphabet == Alphabet.LATIN;
        boolean afterWord = latin ? Vocabulary.isWord(last) : Utf8.isPart(last) && bytesDue == 0;
        boolean punctuates = afterWord && draw < 2;
        boolean ends = last == '.' && ownRun >= SHORTEST_ANSWER && draw < 5;
        if (!latin && !punctuates && !ends) {
            return Candidates.favouring(alphabet.nextBytes(bytesDue), tokens, LEAD_OF_A_CERTAINTY, hash);
        }
        if (punctuates || ends) {
            tokens[0] = ends ? Vocabulary.END : draw == 0 ? '.' : ',';
        }
        if (latin) {
            return new Candidates(tokens, tokens.length, 0);
        }
        tokens[1] = alphabet.nextBytes(0)[0];
        return new Candidates(tokens, 2, LEAD_OF_A_CERTAINTY);
    }

    private int[] words() {
        int[] tokens = new int[language.realistic() ? 40 : 24];
        int word = Math.floorMod(hash, Vocabulary.WORD_COUNT);
        int stride = 1 + Math.floorMod(hash >> 16, Vocabulary.WORD_COUNT - 1);
        for (int rank = 0; rank < tokens.length; rank++) {
            tokens[rank] = Vocabulary.FIRST_WORD + word;
            word = (word + stride) % Vocabulary.WORD_COUNT;
        }
        return tokens;
    }

    private Candidates scripted(int[] words, int next) {
        if (next == ANY_WORD) {
            return new Candidates(words, words.length, 0);
        }
        if (next == ANY_DIGIT) {
            return Candidates.favouring(Candidates.range('1', '9'), words, LEAD_OF_A_SKILL, hash);
        }
        for (int rank = 1; rank < words.length; rank++) {
            words[rank] = words[rank] == next ? ';' : words[rank];
        }
        words[0] = next;
        return new Candidates(words, 1, LEAD_OF_A_SKILL);
    }

    private int thoughtAfter(int token) {
        if (thought < 0) {
            return language.thinks() && token == Vocabulary.THINK ? 0 : NOT_THINKING;
        }
        return token == Vocabulary.THINK_END || token == Vocabulary.END ? NOT_THINKING : thought + 1;
    }

    private boolean followsScript(int token) {
        if (script.isEmpty()) {
            return false;
        }
        int next = script.getFirst();
        return next == ANY_WORD
                ? Vocabulary.isWord(token)
                : next == ANY_DIGIT ? token >= '1' && token <= '9' : next == token;
    }

    private boolean isCandidate(int token) {
        Candidates candidates = candidates();
        return candidates.contains(token, candidates.tokens().length);
    }
}
