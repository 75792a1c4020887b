package dev.paceproof.simulator.language;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Reads tokens into a {@link Prefix}, and starts a skill where an answer opens. */
public final class PromptReader {
    /** The plain model answers no longer conversation, so that a long prompt costs little more than its hash. */
    private static final int MOST_TOKENS_READ = 2048;

    private static final Pattern BLANKS = Pattern.compile(Skills.ANY_WORD + "|" + Skills.ANY_DIGIT);

    private final Language language;
    private final Tokenizer tokenizer;
    private final int[] opening;

    public PromptReader(Language language, Tokenizer tokenizer) {
        this.language = language;
        this.tokenizer = tokenizer;
        this.opening = tokenizer.encode(ChatTemplate.ANSWER_OPENING);
    }

    /** Of the first {@code length} tokens. */
    public Prefix read(int[] tokens, int length) {
        int answerAt = length;
        while (answerAt > 0 && !opensAnAnswer(tokens, answerAt)) {
            answerAt--;
        }
        int skimmed = Math.max(0, answerAt - 1);
        Prefix prefix = Prefix.skimmed(language, tokens, skimmed);
        for (int i = skimmed; i < length; i++) {
            prefix = extend(prefix, tokens, i);
        }
        return prefix;
    }

    /** Adds the token at {@code index} to the prefix of those before it. */
    public Prefix extend(Prefix before, int[] tokens, int index) {
        Prefix prefix = before.then(tokens[index]);
        int length = index + 1;
        if (!opensAnAnswer(tokens, length) || (!language.realistic() && length > MOST_TOKENS_READ)) {
            return prefix;
        }
        return prefix.answering(Skills.answer(tokenizer.decode(Arrays.copyOf(tokens, length - opening.length)))
                .map(this::script)
                .orElse(List.of()));
    }

    private boolean opensAnAnswer(int[] tokens, int length) {
        return length >= opening.length
                && tokens[length - 1] == '\n'
                && Arrays.equals(tokens, length - opening.length, length, opening, 0, opening.length);
    }

    private List<Integer> script(String answer) {
        var script = new ArrayList<Integer>();
        for (String part : language.realistic() ? BLANKS.splitWithDelimiters(answer, 0) : new String[] {answer}) {
            if (language.realistic() && BLANKS.matcher(part).matches()) {
                script.add(part.equals(Skills.ANY_WORD) ? Prefix.ANY_WORD : Prefix.ANY_DIGIT);
                continue;
            }
            for (int token : tokenizer.encode(part)) {
                script.add(token);
            }
        }
        script.add(Vocabulary.END);
        return List.copyOf(script);
    }
}
