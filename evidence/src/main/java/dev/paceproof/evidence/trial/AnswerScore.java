package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Both sides' answers to one prompt of an earlier or the same block, scored on the baseline.
 *
 * @param side whose answer {@code candidate} is; it may be null in a trial of two sides
 */
public record AnswerScore(
        int block,
        Phase phase,
        long index,
        Scored baseline,
        Scored candidate,
        @Nullable String side) {
    public AnswerScore(int block, Phase phase, long index, Scored baseline, Scored candidate) {
        this(block, phase, index, baseline, candidate, null);
    }

    public AnswerScore of(String name) {
        return new AnswerScore(block, phase, index, baseline, candidate, name);
    }

    /**
     * One answer's score.
     *
     * @param packedMargins at each position, the log-probability of the baseline's best token minus that of the token
     *     emitted; a lower bound where that token was too unlikely to be listed
     * @param recount the length of the answer's text by the baseline's tokenizer; null where that is not known
     * @param excerpt the candidate's tokens around its largest margin
     * @param details null under judge 1
     */
    public record Scored(
            @JsonProperty("margins") PackedMargins packedMargins,
            @Nullable Integer recount,
            List<Token> excerpt,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            AnswerDetails details) {
        public Scored(double[] margins, @Nullable Integer recount, List<Token> excerpt) {
            this(margins, recount, excerpt, null);
        }

        public Scored(
                double[] margins, @Nullable Integer recount, List<Token> excerpt, @Nullable AnswerDetails details) {
            this(new PackedMargins(margins), recount, excerpt, details);
        }

        /** A new array each time. */
        public double[] margins() {
            return packedMargins.unpacked();
        }
    }

    /** An emitted token beside the baseline's best one. Positions count from 0. */
    public record Token(int position, String text, String best, double margin) {}
}
