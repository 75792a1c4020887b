package dev.paceproof.testing.planted;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One answer, before it is recorded. It starts honest, with one word a token, and a test edits it. */
public final class PlantedAnswer {
    public final int block;
    public final Purpose purpose;
    public final Phase phase;
    public final int index;
    /** Counts this phase's prompts from 0 over the whole trial. The sides of a block share it, and so do all screens. */
    public final int number;

    public final String tier;

    public String prompt;
    public List<String> words;
    /** The count that the engine reports; null for the true one. */
    public @Nullable Integer claimedTokens;

    public @Nullable Integer inputTokens;
    public @Nullable Integer cachedTokens = 0;
    public RequestRecord.CountSource countSource = RequestRecord.CountSource.USAGE;
    public int @Nullable [] tokenIds;
    public @Nullable String error;
    /** What its grader says, where it has one. */
    public CheckOutcome.Status grade = CheckOutcome.Status.PASSED;
    /** What the baseline finds if it scores this answer. Positions beyond the array have a margin of 0. */
    public double[] margins = new double[0];
    /** When set, the scorer finds that its tokens were chosen so. */
    public @Nullable ChoiceStatistics choices;

    /** When set, the scorer gives margins for only this many tokens. */
    public @Nullable Integer scoredTokens;

    /** When set, each token comes with log-probabilities, in which its {@link #runnerUp} is this far behind. */
    public @Nullable Double runnerUpMargin;

    /** When set, its score has details. */
    public AnswerDetails.@Nullable Spelling spelling;

    /** Whether its misspelling is a replacement character. */
    public boolean breaksCharacter;

    public double firstTokenMs;
    public double tokenMs;
    /** How long it waited for a slot. */
    public double queuedMs;

    public int tokensPerChunk = 1;
    /** How many of its first chunks are reasoning. */
    public int reasoningChunks;

    private final int maxTokens;

    PlantedAnswer(
            PlantedLaunch launch,
            Phase phase,
            int index,
            int number,
            String tier,
            String prompt,
            List<String> words,
            int inputTokens) {
        this.block = launch.block;
        this.purpose = launch.purpose;
        this.phase = phase;
        this.index = index;
        this.number = number;
        this.tier = tier;
        this.prompt = prompt;
        this.words = words;
        this.inputTokens = inputTokens;
        maxTokens = words.size();
        firstTokenMs = launch.firstTokenMs;
        tokenMs = launch.tokenMs;
    }

    /** The second most likely token where this one is the best: the same, with an x for its first letter. */
    public static String runnerUp(String word) {
        int first = word.startsWith(" ") ? 1 : 0;
        return word.substring(0, first) + "x" + word.substring(first + 1);
    }

    /** Keeps this many words, and takes the runner-up for each of the rest. */
    public PlantedAnswer partAfter(int kept) {
        List<String> before = words;
        words = IntStream.range(0, before.size())
                .mapToObj(i -> i < kept ? before.get(i) : runnerUp(before.get(i)))
                .toList();
        return this;
    }

    /** Keeps this many words, and repeats one word to the end. */
    public PlantedAnswer loopAfter(int kept) {
        words = Stream.concat(words.stream().limit(kept), Collections.nCopies(words.size() - kept, " again").stream())
                .toList();
        return this;
    }

    public PlantedAnswer stopAfter(int kept) {
        words = words.subList(0, kept);
        return this;
    }

    public PlantedAnswer say(String... others) {
        words = List.of(others);
        return this;
    }

    public PlantedAnswer claim(int tokens) {
        claimedTokens = tokens;
        return this;
    }

    public PlantedAnswer withMargins(double... first) {
        margins = first;
        return this;
    }

    public PlantedAnswer gradeWrong() {
        grade = CheckOutcome.Status.FAILED;
        return this;
    }

    /** The request ends in an error, with no text. */
    public PlantedAnswer fail(String message) {
        error = message;
        return say().gradeWrong();
    }

    AnswerScore.Scored scored(boolean recounted) {
        double[] all = Arrays.copyOf(margins, requireNonNullElse(scoredTokens, words.size()));
        List<AnswerScore.Token> excerpt = IntStream.range(0, all.length)
                .filter(i -> all[i] > 0)
                .limit(2)
                .mapToObj(i -> new AnswerScore.Token(i, words.get(i), " best", all[i]))
                .toList();
        AnswerDetails details = spelling == null && choices == null
                ? null
                : new AnswerDetails(
                        all.length,
                        requireNonNullElse(spelling, AnswerDetails.Spelling.SPELT),
                        spelling == AnswerDetails.Spelling.MISSPELT
                                ? new AnswerDetails.Misspelling("right", "wrong", breaksCharacter)
                                : null,
                        choices);
        return new AnswerScore.Scored(all, recounted ? words.size() : null, excerpt, details);
    }

    RequestRecord record(long sentUs, double slowdown) {
        int claimed = requireNonNullElse(claimedTokens, words.size());
        Chunks chunks = chunks(claimed, slowdown);
        long dueUs = sentUs - Math.round(1000 * queuedMs);
        int reasoningWords = Math.min(words.size(), reasoningChunks * tokensPerChunk);
        return new RequestRecord(
                index,
                tier,
                Prompt.of(prompt),
                maxTokens,
                dueUs,
                sentUs,
                sentUs,
                sentUs + (words.isEmpty() ? 1000 : chunks.atUs()[chunks.count() - 1]),
                error,
                error != null ? null : claimed < maxTokens ? "stop" : "length",
                String.join("", words.subList(reasoningWords, words.size())),
                String.join("", words.subList(0, reasoningWords)),
                "",
                inputTokens,
                claimed,
                cachedTokens,
                countSource,
                tokenIds,
                chunks,
                choices());
    }

    private Chunks chunks(int claimed, double slowdown) {
        int count = Math.ceilDiv(words.size(), tokensPerChunk);
        long[] atUs = new long[count];
        int[] tokens = new int[count];
        int[] chars = new int[count];
        for (int i = 0; i < words.size(); i++) {
            int chunk = i / tokensPerChunk;
            atUs[chunk] = Math.round(1000 * slowdown * (firstTokenMs + i * tokenMs));
            tokens[chunk]++;
            chars[chunk] += words.get(i).length();
        }
        if (count > 0) {
            tokens[count - 1] += Math.max(0, claimed - words.size());
        }
        int reasoning = Math.min(count, reasoningChunks);
        return new Chunks(atUs, tokens, chars, "r".repeat(reasoning) + "c".repeat(count - reasoning));
    }

    private @Nullable List<TokenChoice> choices() {
        Double margin = runnerUpMargin;
        return margin == null
                ? null
                : words.stream()
                        .map(word -> new TokenChoice(
                                word,
                                -0.25,
                                List.of(
                                        new TokenChoice.Alternative(word, -0.25),
                                        new TokenChoice.Alternative(runnerUp(word), -0.25 - margin))))
                        .toList();
    }
}
