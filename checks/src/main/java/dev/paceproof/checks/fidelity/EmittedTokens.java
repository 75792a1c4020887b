package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.requests.RequestRecord;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * An answer as ids of the baseline's tokenizer.
 *
 * @param guessed the positions whose boundaries come from tokenizing text again, which moves a few of them
 * @param complete whether the ids are the engine's own, and so include the tokens that have no text
 */
record EmittedTokens(int[] ids, BitSet guessed, boolean complete) {

    /** Takes the engine's ids where they are complete and spell its text, since it is the text that users get. */
    static EmittedTokens of(RequestRecord answer, Vocabulary vocabulary) throws IOException, InterruptedException {
        int[] given = answer.tokenIds();
        if (given != null && given.length == answer.outputTokens() && spells(given, answer, vocabulary)) {
            return new EmittedTokens(given, new BitSet(), true).upTo(answer.maxTokens());
        }
        EmittedTokens byChunk = chunkByChunk(answer, vocabulary);
        // Some tokenizers put a space before whatever they are given, which spoils a piece of a word.
        if (vocabulary.spell(byChunk.ids).strip().equals(answer.output().strip())) {
            return byChunk.upTo(answer.maxTokens());
        }
        int[] whole = vocabulary.tokenize(answer.output());
        BitSet all = new BitSet();
        all.set(0, whole.length);
        return new EmittedTokens(whole, all, false).upTo(answer.maxTokens());
    }

    private static EmittedTokens chunkByChunk(RequestRecord answer, Vocabulary vocabulary)
            throws IOException, InterruptedException {
        String output = answer.output();
        IntStream.Builder ids = IntStream.builder();
        BitSet guessed = new BitSet();
        int count = 0;
        int start = 0;
        for (int i = 0; i < answer.chunks().count() && count < answer.maxTokens(); i++) {
            int end = Math.min(output.length(), start + answer.chunks().chars()[i]);
            int[] piece = vocabulary.tokenize(output.substring(start, end));
            guessed.set(
                    count,
                    count + piece.length,
                    piece.length > 1 || answer.chunks().tokens()[i] > 1);
            Arrays.stream(piece).forEach(ids);
            count += piece.length;
            start = end;
        }
        return new EmittedTokens(ids.build().toArray(), guessed, false);
    }

    /** The ids may spell more than the text, since special tokens and reasoning marks are left out of it. */
    private static boolean spells(int[] ids, RequestRecord answer, Vocabulary vocabulary) throws InterruptedException {
        String spelt;
        try {
            spelt = vocabulary.spell(ids);
        } catch (IOException e) {
            // Ids that the baseline does not know are the candidate's doing, and must not count as the baseline's
            // failure.
            return false;
        }
        String text = (answer.reasoning() + answer.text()).replace("\uFFFD", "").strip();
        int found = -1;
        for (int i = 0; i < text.length(); i++) {
            found = spelt.indexOf(text.charAt(i), found + 1);
            if (found < 0) {
                return false;
            }
        }
        return true;
    }

    /** No more than was asked for, which is known to fit the baseline's context. */
    private EmittedTokens upTo(int most) {
        return new EmittedTokens(Arrays.copyOf(ids, Math.min(ids.length, most)), guessed, complete);
    }
}
