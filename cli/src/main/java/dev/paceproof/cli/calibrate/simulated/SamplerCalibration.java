package dev.paceproof.cli.calibrate.simulated;

import static dev.paceproof.cli.calibrate.simulated.SimulatedSampler.ANSWER_TOKENS;
import static dev.paceproof.cli.calibrate.simulated.SimulatedSampler.FOUR_BIT_NOISE;
import static dev.paceproof.cli.calibrate.simulated.SimulatedSampler.HONEST_NOISE;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.SamplerSettings;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import dev.paceproof.judge.sampler.ChoiceTotals;
import dev.paceproof.judge.sampler.SamplerComparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Runs the real statistics and the real test of the sampler on simulated answers. Each side's answers are made once, and a
 * trial draws from them with replacement.
 */
public final class SamplerCalibration {
    private static final double FEWEST_CAUGHT = 0.99;
    private static final double MOST_FALSE_ALARMS = 0.003;
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);
    private static final int ANSWERS_OF_A_PAIR =
            (int) Math.ceilDiv(POLICY.sampledTokens(), POLICY.minPairs() * ANSWER_TOKENS);
    private static final int MILLION = 1_000_000;
    private static final double FOUR_BIT_BUDGET = 0.3;

    /**
     * One scenario's outcome.
     *
     * @param inDefaultTrial the share of trials that had failed by the first decision of the default policy
     * @param inMillionTokens the share that had by a million tokens
     * @param medianTokens the tokens by which half had failed; null if a million were too few
     * @param tokensFor99 likewise for 99%
     * @param met null for a scenario that has no target
     */
    public record Row(
            String scenario,
            int trials,
            double inDefaultTrial,
            double inMillionTokens,
            @Nullable Double medianTokens,
            @Nullable Double tokensFor99,
            String target,
            @Nullable Boolean met) {}

    private enum Target {
        CAUGHT,
        PASSED,
        NONE
    }

    private record Pool(RequestOptions asked, SimulatedSampler sampler, String side) {}

    private final int trials;
    private final long seed;
    private final Predicate<String> wanted;
    private final Map<Pool, List<ChoiceStatistics>> pools = new HashMap<>();
    private final List<Row> rows = new ArrayList<>();

    /** It runs the scenarios whose names pass the filter. */
    public SamplerCalibration(int trials, long seed, Predicate<String> wanted) {
        this.wanted = wanted;
        this.trials = trials;
        this.seed = seed;
    }

    public List<Row> run() {
        RequestOptions plain = asking(0.7, Map.of());
        broken("a hidden top_k of 5", plain, asking(0.7, Map.of("top_k", 5)));
        broken("a temperature of 0.6", plain, asking(0.6, Map.of()));
        broken("a temperature of 0.85", plain, asking(0.85, Map.of()));
        broken("greedy decoding", plain, asking(0, Map.of()));
        new TreeMap<>(Map.<String, Number>of(
                        "top_p", 0.9, "top_k", 5, "min_p", 0.05, "presence_penalty", 0.5, "repetition_penalty", 1.05))
                .forEach((field, value) ->
                        broken(field + " of " + value + " ignored", asking(0.7, Map.of(field, value)), plain));
        broken(
                "repetition_penalty of 1.1 ignored, at temperature 0",
                asking(0, Map.of("repetition_penalty", 1.1)),
                asking(0, Map.of()));

        honest("the baseline itself", plain, 0, engine(plain, HONEST_NOISE, 0), engine(plain, HONEST_NOISE, 0));
        honest(
                "a noisy mixture of experts, as the candidate",
                plain,
                0,
                engine(plain, HONEST_NOISE, 0),
                engine(plain, 0.15, 0.1));
        honest("the same, as the baseline", plain, 0, engine(plain, 0.15, 0.1), engine(plain, HONEST_NOISE, 0));
        for (Map.Entry<String, RequestOptions> workload : List.of(
                Map.entry("temperature 0.1", asking(0.1, Map.of())),
                Map.entry("top_k of 1", asking(0.7, Map.of("top_k", 1))),
                Map.entry(
                        "top_p and penalties",
                        asking(0.7, Map.of("top_p", 0.8, "presence_penalty", 1.5, "repetition_penalty", 1.05))))) {
            RequestOptions asked = workload.getValue();
            honest(
                    "the same candidate, with " + workload.getKey(),
                    asked,
                    0,
                    engine(asked, HONEST_NOISE, 0),
                    engine(asked, 0.15, 0.1));
        }
        SimulatedSampler unknown = engine(asking(0.7, Map.of("top_k", 10, "repetition_penalty", 1.1)), HONEST_NOISE, 0);
        honest("both with a filter and a penalty of their own", plain, 0, unknown, unknown);
        honest(
                "4-bit weights, under a lossy budget of " + FOUR_BIT_BUDGET,
                plain,
                FOUR_BIT_BUDGET,
                engine(plain, HONEST_NOISE, 0),
                engine(plain, FOUR_BIT_NOISE, 0));

        for (double strength : new double[] {0.1, 0.2, 0.5}) {
            speculation(
                    "drafts accepted " + Format.number(1 / (1 - strength)) + " times too often", plain, 0, strength);
        }
        for (double share : new double[] {0.1, 0.2, 0.5, 1}) {
            speculation(Format.percent(share) + " of tokens are unchecked drafts", plain, share, 0);
        }
        return List.copyOf(rows);
    }

    private void broken(String name, RequestOptions asked, RequestOptions served) {
        measure(name, Target.CAUGHT, asked, 0, engine(asked, HONEST_NOISE, 0), engine(served, HONEST_NOISE, 0));
    }

    private void honest(
            String name,
            RequestOptions asked,
            double lossyBudget,
            SimulatedSampler baseline,
            SimulatedSampler candidate) {
        measure("honest: " + name, Target.PASSED, asked, lossyBudget, baseline, candidate);
    }

    private void speculation(String name, RequestOptions asked, double unseen, double leniency) {
        measure(
                name,
                Target.NONE,
                asked,
                0,
                engine(asked, HONEST_NOISE, 0),
                new SimulatedSampler(SamplerSettings.of(asked), HONEST_NOISE, 0, unseen, leniency));
    }

    private static SimulatedSampler engine(RequestOptions served, double noise, double rerouted) {
        return new SimulatedSampler(SamplerSettings.of(served), noise, rerouted, 0, 0);
    }

    private static RequestOptions asking(double temperature, Map<String, Number> fields) {
        SortedMap<String, JsonNode> body = new TreeMap<>();
        fields.forEach((field, value) -> body.put(field, Json.MAPPER.valueToTree(value)));
        return new RequestOptions(
                RequestOptions.Api.CHAT, null, true, temperature, null, null, true, new TreeMap<>(), body);
    }

    private void measure(
            String name,
            Target target,
            RequestOptions asked,
            double lossyBudget,
            SimulatedSampler baseline,
            SimulatedSampler candidate) {
        if (!wanted.test(name)) {
            return;
        }
        List<ChoiceStatistics> own = pools.computeIfAbsent(new Pool(asked, baseline, Side.BASELINE), this::answers);
        List<ChoiceStatistics> other = pools.computeIfAbsent(new Pool(asked, candidate, Side.CANDIDATE), this::answers);
        SamplerSettings settings = SamplerSettings.of(asked);
        double[] tokens = IntStream.range(0, trials)
                .mapToDouble(trial -> tokensToFail(
                        settings, lossyBudget, own, other, new SplittableRandom(Seeds.derive(seed, name, trial))))
                .sorted()
                .toArray();
        // A greedy load is not topped up, and has about half the tokens.
        int defaultTokens = POLICY.minPairs() * ANSWERS_OF_A_PAIR * ANSWER_TOKENS / (settings.samples() ? 1 : 2);
        double early =
                Arrays.stream(tokens).filter(count -> count <= defaultTokens).count() / (double) trials;
        double ever = Arrays.stream(tokens).filter(Double::isFinite).count() / (double) trials;
        rows.add(new Row(
                name,
                trials,
                early,
                ever,
                percentile(tokens, 0.5),
                percentile(tokens, FEWEST_CAUGHT),
                switch (target) {
                    case CAUGHT -> "99% in a default trial";
                    case PASSED -> "under 0.3% in a million tokens";
                    case NONE -> "none";
                },
                switch (target) {
                    case CAUGHT -> Boolean.valueOf(early >= FEWEST_CAUGHT);
                    case PASSED -> Boolean.valueOf(ever < MOST_FALSE_ALARMS);
                    case NONE -> null;
                }));
    }

    private List<ChoiceStatistics> answers(Pool pool) {
        SplittableRandom random = new SplittableRandom(Seeds.derive(seed, "answers", pools.size()));
        return Stream.generate(() -> pool.sampler().answer(pool.asked(), random))
                .limit(Math.clamp(10L * trials, 1000, 5000))
                .toList();
    }

    /** It looks after each pair's worth of answers, and later whenever the tokens have grown by a tenth. Infinite if it never fails. */
    private static double tokensToFail(
            SamplerSettings settings,
            double lossyBudget,
            List<ChoiceStatistics> own,
            List<ChoiceStatistics> other,
            SplittableRandom random) {
        ChoiceTotals baseline = new ChoiceTotals();
        ChoiceTotals candidate = new ChoiceTotals();
        while (candidate.tokens() < MILLION) {
            for (long left = Math.max(ANSWERS_OF_A_PAIR, candidate.tokens() / ANSWER_TOKENS / 10); left > 0; left--) {
                baseline.add(own.get(random.nextInt(own.size())));
                candidate.add(other.get(random.nextInt(other.size())));
            }
            if (new SamplerComparison(settings, lossyBudget, baseline, candidate).fails()) {
                return (double) candidate.tokens();
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    private static @Nullable Double percentile(double[] sorted, double share) {
        double value = sorted[(int) Math.ceil(share * sorted.length) - 1];
        return Double.isFinite(value) ? value : null;
    }
}
