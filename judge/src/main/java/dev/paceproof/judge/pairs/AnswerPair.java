package dev.paceproof.judge.pairs;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Asked;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.verdict.Divergence;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Both sides' completed answers to the same prompt.
 *
 * @param options what the baseline's request carried; null where that is the workload's options
 */
public record AnswerPair(
        int block,
        Phase phase,
        RequestRecord baseline,
        RequestRecord candidate,
        @Nullable RequestOptions options) {
    private static final Pattern FIRST_WORD = Pattern.compile("(?s)\\s*\\S{0,8}");

    public AnswerPair(int block, Phase phase, RequestRecord baseline, RequestRecord candidate) {
        this(block, phase, baseline, candidate, null);
    }

    public RequestOptions askedWith(RequestOptions workload) {
        return options == null ? workload : options;
    }

    /** All that its request carried: its row's own fields too, and the secrets that the workload has and the evidence masks. */
    public RequestOptions sentWith(RequestOptions workload) {
        return baseline.prompt().askedWith(options == null ? workload : Asked.unmasked(options, workload));
    }

    public boolean identical() {
        return baseline.hasOutputOf(candidate);
    }

    /** How many UTF-16 units the two answers share from their start. */
    public int sharedChars() {
        int mismatch = Arrays.mismatch(
                baseline.output().toCharArray(), candidate.output().toCharArray());
        return mismatch < 0 ? baseline.output().length() : mismatch;
    }

    /** Where a chunk holds many tokens, the start of the first word stands for the first token. */
    public boolean partsAtFirstToken() {
        if (identical()) {
            return false;
        }
        Matcher word = FIRST_WORD.matcher(baseline.output());
        int shared = sharedChars();
        // The chunks cost the most to read, so they are asked last.
        return shared < (word.lookingAt() ? word.end() : 1)
                && shared
                        < Arrays.stream(baseline.chunks().chars())
                                .filter(chars -> chars > 0)
                                .findFirst()
                                .orElse(1);
    }

    /** Which request this is, in words. */
    public String source() {
        return phase == Phase.SUITES
                ? "task " + candidate.tier()
                : "block " + block + ", " + Json.word(phase).replace('_', ' ') + ", request " + (candidate.index() + 1);
    }

    public Divergence divergence() {
        int shared = sharedChars();
        Chunks chunks = candidate.chunks();
        int start = 0;
        int tokens = 0;
        for (int i = 0; i < chunks.count() && start + chunks.chars()[i] <= shared; i++) {
            start += chunks.chars()[i];
            tokens += chunks.tokens()[i];
        }
        return new Divergence(
                source(),
                Format.shortened(baseline.prompt().text(), 4000),
                tokens,
                Format.shortened(candidate.output().substring(0, start), 4000),
                pieceAt(baseline, start, shared),
                pieceAt(candidate, start, shared),
                Format.shortened(baseline.output(), 4000),
                Format.shortened(candidate.output(), 4000));
    }

    /** The text from {@code start} to the end of the chunk that holds the first differing character. */
    private static String pieceAt(RequestRecord answer, int start, int differing) {
        int end = 0;
        int[] chars = answer.chunks().chars();
        for (int i = 0; i < chars.length && end <= differing; i++) {
            end += chars[i];
        }
        String output = answer.output();
        return Format.shortened(output.substring(start, Math.clamp(end, start, output.length())), 80);
    }
}
