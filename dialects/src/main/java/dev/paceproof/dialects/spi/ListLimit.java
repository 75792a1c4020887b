package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** How many log-probabilities an engine lists at a position, as learnt from its refusals. */
public final class ListLimit {
    private static final List<Integer> USUAL_LIMITS = List.of(10, 5, 4, 3, 2, 1);
    private static final Pattern REFUSAL = Pattern.compile("(?is)HTTP (?:400|422|501).*log[-_ ]?prob");

    @FunctionalInterface
    public interface Request<T> {
        T listing(int count) throws IOException, InterruptedException;
    }

    private int most = AnswerRanker.DISTRIBUTION_TOP;

    /** The most that has not been refused. */
    public int most() {
        return most;
    }

    /** Asks again for fewer, for as long as the refusal is about log-probabilities. */
    public <T> T ask(int wanted, Request<T> request) throws IOException, InterruptedException {
        while (true) {
            int count = Math.min(wanted, most);
            try {
                return request.listing(count);
            } catch (IOException e) {
                if (!REFUSAL.matcher(String.valueOf(e.getMessage())).find()) {
                    throw e;
                }
                most = USUAL_LIMITS.stream()
                        .filter(limit -> limit < count)
                        .findFirst()
                        .orElseThrow(() -> e);
            }
        }
    }
}
