package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class SamplingTest {
    private static final String LONG = "'max_tokens':300,'ignore_eos':true,'seed':1";
    private static final String HOT = LONG + ",'temperature':1,'logprobs':true,'top_logprobs':20";

    @ParameterizedTest
    @CsvSource({"top_k, 3, ignore-top-k", "top_p, 0.7, ignore-top-p", "min_p, 0.2, ignore-min-p"})
    void aCutHoldsUnlessItIsIgnored(String field, String value, String fault) throws Exception {
        String fields = HOT + ",'" + field + "':" + value;
        Answered honest = Answered.by("--realistic", fields);

        assertThat(beyondTheCut(honest, field, Double.parseDouble(value))).isZero();
        assertThat(honest.entries()).anyMatch(entry -> !entry.get("token").equals(entry.at("/top_logprobs/0/token")));
        assertThat(beyondTheCut(Answered.by("--realistic --fault " + fault, fields), field, Double.parseDouble(value)))
                .isGreaterThan(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'repetition_penalty':1.2", "'presence_penalty':1.5", "'frequency_penalty':1.5"})
    void aPenaltyLessensRepeatsAndLeavesTheLogprobsAlone(String penalty) throws Exception {
        List<Integer> plain = Answered.by("--realistic", LONG).ids();
        Answered penalized = Answered.by("--realistic", LONG + ",'logprobs':true,'top_logprobs':1," + penalty);

        assertThat(Set.copyOf(penalized.ids()))
                .hasSizeGreaterThan(Set.copyOf(plain).size() + 10);
        assertThat(penalized.entries())
                .filteredOn(entry -> entry.get("logprob").asDouble()
                        < entry.at("/top_logprobs/0/logprob").asDouble())
                .hasSizeGreaterThan(20);
        assertThat(Answered.by("--realistic --fault ignore-penalties", LONG + "," + penalty)
                        .ids())
                .isEqualTo(plain);
    }

    @Test
    void theModelsDefaultsYieldToTheRequest() throws Exception {
        String flags = "--realistic --default-sampling repetition_penalty=1.05";

        assertThat(Answered.by(flags, LONG).ids())
                .isEqualTo(Answered.by("--realistic", LONG + ",'repetition_penalty':1.05")
                        .ids());
        assertThat(Answered.by(flags, LONG + ",'repetition_penalty':1").ids())
                .isEqualTo(Answered.by("--realistic", LONG).ids())
                .isNotEqualTo(Answered.by(flags, LONG).ids());
    }

    @Test
    void thePlainModelTakesOnlyTheTemperature() throws Exception {
        assertThat(Answered.by("", HOT + ",'top_k':1,'presence_penalty':2").ids())
                .isEqualTo(Answered.by("", HOT).ids());
    }

    @Test
    void aHiddenCutAndAScaledTemperatureAreThoseOfAnotherRequest() throws Exception {
        String fields = LONG + ",'temperature':0.7";
        List<Integer> honest = Answered.by("--realistic", fields).ids();

        assertThat(Answered.by("--realistic --fault hidden-top-k", fields).ids())
                .isEqualTo(Answered.by("--realistic", fields + ",'top_k':5").ids())
                .isNotEqualTo(honest);
        assertThat(Answered.by("--realistic --fault scale-temperature", fields).ids())
                .isEqualTo(Answered.by("--realistic", fields + ",'temperature':0.6")
                        .ids())
                .isNotEqualTo(honest);
    }

    @Test
    void excessSurpriseIsAsInARealModel() throws Exception {
        double[] excess = sampled("--slots 9")
                .mapToDouble(position -> position.surprise() - position.entropy())
                .toArray();

        assertThat(Arrays.stream(excess).average().orElseThrow()).isBetween(-0.04, 0.04);
        assertThat(Math.sqrt(Arrays.stream(excess).map(x -> x * x).average().orElseThrow()))
                .isBetween(1.05, 1.22);
    }

    @ParameterizedTest
    @CsvSource({
        "--fault lenient-drafts --fault-strength 0, -0.015, 0.015",
        "--fault lenient-drafts --fault-strength 0.5, 0.05, 0.2",
        "--fault unseen-drafts --fault-strength 1, -0.2, -0.02"
    })
    void readilyAcceptedDraftsShiftTheSample(String flags, double least, double most) throws Exception {
        assertThat(sampled(flags)
                        .mapToDouble(position -> (position.isBest() ? 1 : 0) - position.weights()[0])
                        .average()
                        .orElseThrow())
                .isBetween(least, most);
    }

    @ParameterizedTest
    @CsvSource({
        "lenient-drafts --fault-strength 0, 1, 1",
        "lenient-drafts --fault-strength 0.5, 0.8, 0.93",
        "unseen-drafts, 0.93, 0.96"
    })
    void readilyAcceptedDraftsChangeGreedyAnswers(String fault, double least, double most) throws Exception {
        Answered answer = Answered.by("--think 5000 --fault " + fault, "'max_tokens':3000,'seed':1");
        try (var baseline = Client.instant("--think 5000")) {
            assertThat(answer.agreement(baseline, answer.ids())).isBetween(least, most);
        }
    }

    @Test
    void aMixtureOfExpertsDisagreesWithItselfAsARealOneDoes() throws Exception {
        try (var client = Client.instant("--realistic --moe-noise --seed 1")) {
            int changed = 0;
            for (int i = 0; i < 500; i++) {
                String fields = Answered.asking("Story " + i) + ",'max_tokens':1,'seed':1";
                changed += client.answer(fields).equals(client.answer(fields)) ? 0 : 1;
            }
            Answered answer = Answered.by(client, "'max_tokens':5000,'ignore_eos':true");

            assertThat(changed / 500.0).isBetween(0.10, 0.17);
            assertThat(answer.agreement(client, answer.ids())).isBetween(0.93, 0.975);
        }
    }

    /** The probabilities at temperature 0.7, the best first, and the rank from 0 of the token that was sampled. */
    private record Position(double[] weights, int rank) {
        boolean isBest() {
            return rank == 0;
        }

        double surprise() {
            return -Math.log(weights[rank]);
        }

        double entropy() {
            return Arrays.stream(weights).map(p -> -p * Math.log(p)).sum();
        }
    }

    /** From the reasoning, where no token is suppressed. */
    private static Stream<Position> sampled(String flags) throws Exception {
        try (var client = Client.instant("--dialect sglang --think 9000 " + flags)) {
            JsonNode meta = client.post(
                            "/generate",
                            "{'text':'<think>','return_logprob':true,'top_logprobs_num':40,"
                                    + "'sampling_params':{'max_new_tokens':8000,'temperature':0.7,'sampling_seed':1}}")
                    .required("meta_info");
            return IntStream.range(0, 8000).mapToObj(at -> {
                JsonNode top = meta.get("output_top_logprobs").get(at);
                double[] weights = top.valueStream()
                        .mapToDouble(token -> Math.exp(token.get(0).asDouble() / 0.7))
                        .toArray();
                double total = Arrays.stream(weights).sum();
                return new Position(
                        Arrays.stream(weights).map(weight -> weight / total).toArray(),
                        top.valueStream()
                                .toList()
                                .indexOf(meta.get("output_token_logprobs").get(at)));
            });
        }
    }

    /** Leaves out the positions where the end token was suppressed. */
    private static long beyondTheCut(Answered answer, String field, double value) {
        return answer.entries()
                .valueStream()
                .filter(entry -> !entry.at("/top_logprobs").toString().contains("im_end"))
                .filter(entry -> {
                    double own = entry.get("logprob").asDouble();
                    double[] better = entry.get("top_logprobs")
                            .valueStream()
                            .mapToDouble(token -> token.get("logprob").asDouble())
                            .filter(logprob -> logprob > own)
                            .toArray();
                    return switch (field) {
                        case "top_k" -> better.length >= value;
                        case "top_p" -> Arrays.stream(better).map(Math::exp).sum() >= value;
                        default -> better.length > 0 && Math.exp(own - better[0]) < value;
                    };
                })
                .count();
    }
}
