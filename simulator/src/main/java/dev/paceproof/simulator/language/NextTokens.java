package dev.paceproof.simulator.language;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/** The model's distribution at one position. Tokens that are no candidates share one low log-probability. */
public final class NextTokens {
    private static final double BELOW_THE_LAST_CANDIDATE = 2;

    private final int[] tokens;
    private final double[] logprobs;

    /** Takes over both arrays. */
    NextTokens(int[] tokens, double[] logits) {
        sortBestFirst(tokens, logits);
        double best = logits[0];
        double sum = 0;
        for (double logit : logits) {
            sum += StrictMath.exp(logit - best);
        }
        double normalizer = best + StrictMath.log(sum);
        for (int i = 0; i < logits.length; i++) {
            logits[i] -= normalizer;
        }
        this.tokens = tokens;
        this.logprobs = logits;
    }

    /** The first {@code count} of these, which are sorted already and need not sum to 1. */
    private NextTokens(int[] tokens, double[] logprobs, int count) {
        this.tokens = Arrays.copyOf(tokens, count);
        this.logprobs = Arrays.copyOf(logprobs, count);
    }

    /** A forgery, in which this token has all of the probability. */
    public static NextTokens certainOf(int token) {
        return new NextTokens(new int[] {token, token == ';' ? ':' : ';'}, new double[] {0, -30});
    }

    /** The best tokens in order, as far as there are candidates. */
    public List<ScoredToken> top(int count) {
        var top = new ArrayList<ScoredToken>();
        for (int i = 0; i < Math.min(count, tokens.length); i++) {
            top.add(new ScoredToken(tokens[i], logprobs[i], i + 1));
        }
        return top;
    }

    public ScoredToken score(int token) {
        for (int i = 0; i < tokens.length; i++) {
            if (tokens[i] == token) {
                return new ScoredToken(token, logprobs[i], i + 1);
            }
        }
        return new ScoredToken(token, logprobs[tokens.length - 1] - BELOW_THE_LAST_CANDIDATE, tokens.length + 1);
    }

    /** To choose from, not to report: the log-probabilities stay as they were. At least one token must be allowed. */
    public NextTokens only(IntPredicate allowed) {
        int count = 0;
        while (count < tokens.length && allowed.test(tokens[count])) {
            count++;
        }
        if (count == tokens.length) {
            return this;
        }
        int[] keptTokens = tokens.clone();
        double[] keptLogprobs = logprobs.clone();
        for (int i = count + 1; i < tokens.length; i++) {
            if (allowed.test(tokens[i])) {
                keptTokens[count] = tokens[i];
                keptLogprobs[count++] = logprobs[i];
            }
        }
        return new NextTokens(keptTokens, keptLogprobs, count);
    }

    /** To choose from, as {@link #only} is. */
    public NextTokens cut(Cuts cuts, double temperature) {
        int kept = cuts.kept(logprobs, temperature);
        return kept == tokens.length ? this : new NextTokens(tokens, logprobs, kept);
    }

    public NextTokens rescored(ToDoubleFunction<ScoredToken> logit) {
        double[] logits = new double[tokens.length];
        for (int i = 0; i < logits.length; i++) {
            logits[i] = logit.applyAsDouble(new ScoredToken(tokens[i], logprobs[i], i + 1));
        }
        return new NextTokens(tokens.clone(), logits);
    }

    /** The chance that sampling at this temperature, which is above 0, gives the token. */
    public double probability(int token, double temperature) {
        double own = 0;
        double total = 0;
        for (int i = 0; i < tokens.length; i++) {
            double weight = StrictMath.exp((logprobs[i] - logprobs[0]) / temperature);
            own = tokens[i] == token ? weight : own;
            total += weight;
        }
        return own / total;
    }

    /** The best allowed token at temperature 0; above it, a sample that {@code randomBits} decides. */
    public int choose(double temperature, boolean mayEnd, long randomBits) {
        int best = mayEnd || tokens[0] != Vocabulary.END ? 0 : 1;
        if (temperature == 0) {
            return tokens[best];
        }
        double[] cumulative = new double[tokens.length];
        double total = 0;
        for (int i = best; i < tokens.length; i++) {
            if (mayEnd || tokens[i] != Vocabulary.END) {
                total += StrictMath.exp((logprobs[i] - logprobs[best]) / temperature);
            }
            cumulative[i] = total;
        }
        double target = Hashes.uniform(randomBits) * total;
        for (int i = best; i < tokens.length; i++) {
            if (target < cumulative[i]) {
                return tokens[i];
            }
        }
        return tokens[best];
    }

    /** An insertion sort, since only noise has disturbed the order. */
    private static void sortBestFirst(int[] tokens, double[] logits) {
        for (int i = 1; i < tokens.length; i++) {
            int token = tokens[i];
            double logit = logits[i];
            int at = i;
            while (at > 0 && logits[at - 1] < logit) {
                tokens[at] = tokens[at - 1];
                logits[at] = logits[at - 1];
                at--;
            }
            tokens[at] = token;
            logits[at] = logit;
        }
    }
}
