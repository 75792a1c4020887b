package dev.paceproof.dialects.spi;

import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a length limit from the words in which a server turns a prompt down. */
public final class LengthRefusal {
    /** OpenAI's words, which many servers borrow. */
    public static final String USUAL = "maximum context length (?:is|of) ";

    private LengthRefusal() {}

    /** The least number that follows one of these regular expressions. */
    public static Optional<Integer> limitAfter(String refusal, String... leads) {
        return Pattern.compile("(?:" + String.join("|", leads) + ")(\\d{1,9})(?!\\d)")
                .matcher(refusal)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .filter(tokens -> tokens > 0)
                .min(Integer::compare);
    }
}
