package dev.paceproof.load.workload;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.RequestOptions;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds what synthetic text costs, from the server's counts of a few prompts.
 *
 * <p>No word costs less than a token, so a list of n words that costs n clears them all at once. A list that costs more
 * is halved until the long words are found or the allowance of questions is spent.
 */
final class Calibration {
    /** The server's count of a one-message prompt, template included. */
    interface Counter {
        /** Throws when the server gives no count. */
        int count(String text) throws IOException, InterruptedException;
    }

    private static final String FIRST_WORD = "The";
    private static final int MARKS = 4;

    private final Counter counter;
    private final int firstWordCount;
    private final Set<String> longWords = new HashSet<>();
    private int questionsLeft;

    private Calibration(Counter counter, int questions) throws IOException, InterruptedException {
        this.counter = counter;
        questionsLeft = questions;
        firstWordCount = counter.count(FIRST_WORD);
    }

    /**
     * @param questions how many counts may go to finding long words
     * @param mostWords the most that one prompt may hold
     * @throws IOException when the counts are missing or do not grow with the text
     */
    static TokenCosts measure(Counter counter, int questions, int mostWords) throws IOException, InterruptedException {
        return new Calibration(counter, questions).measure(mostWords);
    }

    private TokenCosts measure(int mostWords) throws IOException, InterruptedException {
        int marks = counter.count(FIRST_WORD + " man, the man. The man, the man.") - firstWordCount - 7;
        if (marks != 0 && marks != MARKS) {
            return byCharacters(mostWords);
        }
        List<String> vocabulary = Grammar.vocabulary();
        for (int from = 0; from < vocabulary.size(); from += mostWords) {
            List<String> words = vocabulary.subList(from, Math.min(from + mostWords, vocabulary.size()));
            findLongWords(words, excess(words));
        }
        // A story's first word has no space before it, which makes it another token.
        List<String> starts = requireNonNull(Grammar.WORDS.get("<Start>"));
        for (String word : questionsLeft > 2 * starts.size() ? starts : List.<String>of()) {
            if (counter.count(word) != firstWordCount) {
                longWords.add(word);
            }
        }
        return SyntheticText.usable(longWords)
                ? new TokenCosts(Math.max(0, firstWordCount - 1), marks / MARKS, Set.copyOf(longWords), null)
                : byCharacters(mostWords);
    }

    private int excess(List<String> words) throws IOException, InterruptedException {
        return counter.count(FIRST_WORD + " " + String.join(" ", words)) - firstWordCount - words.size();
    }

    private void findLongWords(List<String> words, int excess) throws IOException, InterruptedException {
        if (excess == 0) {
            return;
        }
        if (excess < 0 || words.size() == 1 || questionsLeft == 0) {
            longWords.addAll(words);
            return;
        }
        questionsLeft--;
        List<String> half = words.subList(0, words.size() / 2);
        int halfExcess = excess(half);
        findLongWords(half, halfExcess);
        findLongWords(words.subList(half.size(), words.size()), excess - halfExcess);
    }

    private TokenCosts byCharacters(int mostWords) throws IOException, InterruptedException {
        String sample = new SyntheticText(TokenCosts.GUESS, RequestOptions.Api.CHAT)
                .write(0, Math.max(8, mostWords / 3), false);
        int tokens = counter.count(FIRST_WORD + sample) - firstWordCount;
        double charsPerToken = (double) sample.length() / tokens;
        if (tokens <= 0 || charsPerToken > 16) {
            throw new IOException("its counts do not grow with the prompt");
        }
        // The space that a story starts with is counted in its length, though a prompt leaves it off.
        long templateTokens = Math.round(firstWordCount - (FIRST_WORD.length() + 1) / charsPerToken);
        return new TokenCosts((int) templateTokens, 1, Set.of(), charsPerToken);
    }
}
