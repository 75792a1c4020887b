package dev.paceproof.judge.compare;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.TokenChoice;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A side whose behaviour a test sets. By default it is honest: 20 words an answer, 10 ms each. */
final class PlantedSide {
    static final int TOKENS = 20;

    double tokenMs = 10;
    double firstTokenMs = 10;
    UnaryOperator<List<String>> rewrite = UnaryOperator.identity();
    IntPredicate rewrites = _ -> true;
    Integer claimedTokens;
    IntFunction<double[]> margins = _ -> new double[TOKENS];
    Function<Phase, List<String>> canary = _ -> List.of("one", " two", " three", " four", " five", " six");
    List<TokenChoice> canaryChoices;
    boolean canaryRight;
    IntFunction<CheckOutcome.Status> suite = _ -> CheckOutcome.Status.NOT_RUN;
    Failure failure;
    boolean saturated;
    int cachedTokens;
    String dialect = "vllm";
    Telemetry telemetry = new Telemetry(1000L, null, 0.0, 1, 1);
    long startupMs = 1000;

    /** Answers count from 0 over the whole trial. */
    List<String> words(int answer) {
        Random random = new Random(Seeds.derive(1, "words", answer));
        List<String> words = Stream.generate(() -> " w" + (100 + random.nextInt(900)))
                .limit(TOKENS)
                .toList();
        return rewrites.test(answer) ? rewrite.apply(words) : words;
    }

    /** Keeps this many words, and then says something else. */
    static UnaryOperator<List<String>> partingAfter(int kept) {
        return words -> IntStream.range(0, words.size())
                .mapToObj(i -> i < kept ? words.get(i) : words.get(i).replace('w', 'x'))
                .toList();
    }

    RequestRecord answer(long index, String tier, String prompt, List<String> words, List<TokenChoice> choices) {
        long[] atUs = IntStream.range(0, words.size())
                .mapToLong(i -> Math.round(1000 * (firstTokenMs + i * tokenMs)))
                .toArray();
        int[] ones = words.stream().mapToInt(_ -> 1).toArray();
        Chunks chunks =
                new Chunks(atUs, ones, words.stream().mapToInt(String::length).toArray(), "c".repeat(words.size()));
        return new RequestRecord(
                index,
                tier,
                Prompt.of(prompt),
                TOKENS,
                0,
                0,
                0,
                words.isEmpty() ? 1000 : atUs[atUs.length - 1],
                null,
                "length",
                String.join("", words),
                "",
                "",
                128,
                requireNonNullElse(claimedTokens, words.size()),
                cachedTokens,
                RequestRecord.CountSource.USAGE,
                null,
                chunks,
                choices);
    }
}
