package dev.paceproof.load.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.RequestOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes English of an exact length in tokens, with no tokenizer.
 *
 * <p>Tokenizers split text at spaces and punctuation before they merge anything, so the count of a text is the sum of
 * its words' counts. With only one-token words, a sentence pattern has a fixed cost, and an exact length is a matter of
 * choosing patterns that add up. Immutable, and so thread-safe.
 */
final class SyntheticText {
    private static final int SHORTEST_SENTENCE_TOKENS = 4;

    /** Each word is its bytes, with the space before it. */
    private record Sentence(byte[][][] choices, int tokens) {}

    private final int punctuationTokens;
    private final @Nullable Double charsPerToken;
    private final Sentence opening;
    private final Sentence[] sentences;
    private final List<Sentence> endings;

    /** The costs' long words must be {@link #usable}. */
    SyntheticText(TokenCosts costs, RequestOptions.Api api) {
        punctuationTokens = costs.punctuationTokens();
        charsPerToken = costs.charsPerToken();
        opening = requireNonNull(compile(Grammar.OPENING, costs.longWords()));
        sentences = compile(Grammar.SENTENCES, costs.longWords()).toArray(Sentence[]::new);
        endings = compile(
                api == RequestOptions.Api.CHAT ? Grammar.CHAT_ENDINGS : Grammar.COMPLETION_ENDINGS, costs.longWords());
    }

    /** Whether varied text can be written without these words. */
    static boolean usable(Set<String> longWords) {
        return !longWords.contains("the")
                && Grammar.WORDS.values().stream()
                        .allMatch(words ->
                                words.stream().filter(longWords::contains).count() <= words.size() * 2L / 3);
    }

    private List<Sentence> compile(List<String> patterns, Set<String> longWords) {
        return patterns.stream()
                .flatMap(pattern -> Stream.ofNullable(compile(pattern, longWords)))
                .toList();
    }

    private @Nullable Sentence compile(String pattern, Set<String> longWords) {
        List<byte[][]> choices = new ArrayList<>();
        int tokens = 0;
        for (String piece : Grammar.split(pattern)) {
            boolean mark = Grammar.isPunctuation(piece);
            byte[][] words = Grammar.WORDS.getOrDefault(piece, List.of(piece)).stream()
                    .filter(word -> !longWords.contains(word))
                    .map(word -> (mark ? word : " " + word).getBytes(UTF_8))
                    .toArray(byte[][]::new);
            if (words.length == 0) {
                return null;
            }
            choices.add(words);
            tokens += mark ? punctuationTokens : 1;
        }
        return new Sentence(choices.toArray(byte[][][]::new), tokens);
    }

    /**
     * A story of this many tokens, which is at least 1, with a space before its first word so that it can follow other
     * text.
     *
     * @param ask whether it ends by inviting more, where there is room
     */
    String write(long seed, int tokens, boolean ask) {
        Page page = new Page(seed, tokens);
        Sentence ending = ask ? endingFor(tokens, page) : null;
        if (charsPerToken != null) {
            return cutToLength(page, (int) Math.max(2, Math.round(tokens * charsPerToken)), ending);
        }
        int left = tokens - (ending == null ? 0 : ending.tokens());
        left -= page.append(opening, left);
        while (left > 0) {
            left -= page.append(sentenceFor(left, page), left);
        }
        if (ending != null) {
            page.append(ending, ending.tokens());
        }
        return page.text(page.length);
    }

    /** Any that takes at most half of the text. */
    private @Nullable Sentence endingFor(int tokens, Page page) {
        int start = page.below(endings.size());
        for (int i = 0; i < endings.size(); i++) {
            Sentence ending = endings.get((start + i) % endings.size());
            if (ending.tokens() * 2 <= tokens) {
                return ending;
            }
        }
        return null;
    }

    /** One that ends the text or leaves room for another; failing that, any, which is then cut short. */
    private Sentence sentenceFor(int left, Page page) {
        int start = page.below(sentences.length);
        for (int i = 0; i < sentences.length; i++) {
            Sentence sentence = sentences[(start + i) % sentences.length];
            if (sentence.tokens() == left || sentence.tokens() + SHORTEST_SENTENCE_TOKENS <= left) {
                return sentence;
            }
        }
        return sentences[start];
    }

    private String cutToLength(Page page, int chars, @Nullable Sentence ending) {
        if (ending != null) {
            page.append(ending, Integer.MAX_VALUE);
        }
        String lastWords = page.length * 2 <= chars ? page.text(page.length) : "";
        page.length = 0;
        page.append(opening, Integer.MAX_VALUE);
        while (page.length < chars) {
            page.append(sentences[page.below(sentences.length)], Integer.MAX_VALUE);
        }
        // A template may trim a space at the end, and would then count one token less.
        int end = chars - lastWords.length();
        page.bytes[end - 1] = '.';
        return page.text(end) + lastWords;
    }

    /** The text so far, and the random numbers that choose its words. */
    private final class Page {
        private static final int ROOM_FOR_A_SENTENCE = 256;

        private final SplittableRandom random;
        private byte[] bytes;
        private int length;

        Page(long seed, int tokens) {
            random = new SplittableRandom(seed);
            bytes = new byte[tokens * 6 + ROOM_FOR_A_SENTENCE];
        }

        int below(int bound) {
            return (int) (((random.nextLong() >>> 32) * bound) >>> 32);
        }

        /** Appends as much of the sentence as fits, and returns what that cost. */
        int append(Sentence sentence, int mostTokens) {
            if (bytes.length - length < ROOM_FOR_A_SENTENCE) {
                bytes = Arrays.copyOf(bytes, bytes.length * 2);
            }
            int tokens = 0;
            int lastWordAt = length;
            for (byte[][] words : sentence.choices()) {
                byte[] word = words.length == 1 ? words[0] : words[below(words.length)];
                int cost = word[0] == ' ' ? 1 : punctuationTokens;
                if (tokens + cost > mostTokens) {
                    if (tokens > 2
                            && punctuationTokens == 1
                            && bytes[lastWordAt] == ' '
                            && bytes[lastWordAt - 1] != ',') {
                        // A full stop costs what the last word did, and keeps the sentence from running into the next.
                        bytes[lastWordAt] = '.';
                        length = lastWordAt + 1;
                    }
                    break;
                }
                lastWordAt = length;
                System.arraycopy(word, 0, bytes, length, word.length);
                length += word.length;
                tokens += cost;
            }
            return tokens;
        }

        String text(int chars) {
            return new String(bytes, 0, chars, StandardCharsets.ISO_8859_1);
        }
    }
}
