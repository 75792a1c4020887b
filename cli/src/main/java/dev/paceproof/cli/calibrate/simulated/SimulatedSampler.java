package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.checks.fidelity.ChoiceTally;
import dev.paceproof.checks.fidelity.RankedAnswer;
import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.SamplerSettings;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * An engine that samples from made-up distributions, and has each answer tallied as a baseline would tally it. The gaps
 * between the logits are those of the simulator's realistic model.
 *
 * @param served the settings that it really applies
 * @param noise the standard deviation that rounding or damage adds to each logit
 * @param rerouted the share of positions at which a mixture of experts adds much more
 * @param unseenDrafts the share of tokens that are a 4-bit model's greedy draft, unchecked
 * @param leniency it accepts such a draft {@code 1 / (1 - leniency)} times as often as it should
 */
record SimulatedSampler(SamplerSettings served, double noise, double rerouted, double unseenDrafts, double leniency) {
    static final int ANSWER_TOKENS = 48;
    static final double HONEST_NOISE = 0.085;
    static final double FOUR_BIT_NOISE = 1.28;

    /** With this, a greedy draft is as much less surprising than a sample as SmolLM2-135M's is at Q4_0. */
    private static final double DRAFT_NOISE = 1;

    private static final double REROUTED_NOISE = 0.6;
    private static final int CANDIDATES = 40;
    private static final int LISTED = 20;

    /** A prime, so small that about a third of an answer's tokens repeat an earlier one, as in prose. */
    private static final int VOCABULARY = 61;

    ChoiceStatistics answer(RequestOptions asked, SplittableRandom random) {
        int[] ids = new int[ANSWER_TOKENS];
        int[] timesSeen = new int[VOCABULARY];
        List<RankedAnswer.Position> positions = new ArrayList<>();
        for (int offset = 0; offset < ids.length; offset++) {
            double[] logprobs = logprobs(random);
            int first = random.nextInt(VOCABULARY);
            int stride = random.nextInt(1, VOCABULARY);
            IntUnaryOperator id = rank -> (first + rank * stride) % VOCABULARY;
            int rank = choose(logprobs, each -> timesSeen[id.applyAsInt(each)], random);
            ids[offset] = id.applyAsInt(rank);
            timesSeen[ids[offset]]++;
            List<Ranking.Entry> top = IntStream.range(0, LISTED)
                    .mapToObj(each -> new Ranking.Entry(id.applyAsInt(each), logprobs[each]))
                    .toList();
            positions.add(new RankedAnswer.Position(offset, ids[offset], new Ranking(top, logprobs[rank]), false));
        }
        return requireNonNull(ChoiceTally.of(new RankedAnswer(asked, new int[0], ids, positions, Set.of())));
    }

    private static double[] logprobs(SplittableRandom random) {
        double[] logits = new double[CANDIDATES];
        logits[1] = -7 * Math.pow(random.nextDouble(), 1.7);
        double total = 1 + Math.exp(logits[1]);
        for (int rank = 2; rank < CANDIDATES; rank++) {
            logits[rank] = logits[rank - 1] - 2.3 * random.nextDouble() / (rank - 0.5);
            total += Math.exp(logits[rank]);
        }
        double normalizer = Math.log(total);
        Arrays.setAll(logits, rank -> logits[rank] - normalizer);
        return logits;
    }

    private int choose(double[] logprobs, IntUnaryOperator timesSeen, SplittableRandom random) {
        double[] logits = disturbed(logprobs, random.nextDouble() < rerouted ? REROUTED_NOISE : noise, random);
        for (int rank = 0; served.penalizes() && rank < logits.length; rank++) {
            int times = timesSeen.applyAsInt(rank);
            if (times > 0) {
                // Not the level that the tally assumes, since a real one is not known either.
                logits[rank] -= (24 + logits[rank]) * (1 - 1 / served.repetitionPenalty())
                        + served.presencePenalty()
                        + times * served.frequencyPenalty();
            }
        }
        if (!served.samples()) {
            return best(logits);
        }
        double[] chances = chances(logits);
        int honest = 0;
        for (double left = random.nextDouble() - chances[0];
                left > 0 && honest < chances.length - 1;
                left -= chances[honest]) {
            honest++;
        }
        if (unseenDrafts == 0 && leniency == 0) {
            return honest;
        }
        int draft = best(disturbed(logprobs, DRAFT_NOISE, random));
        double due = chances[draft];
        // The honest sample is the draft as often as is due, so only the excess is drawn here.
        return random.nextDouble() < unseenDrafts || random.nextDouble() * (1 - due) < due / (1 - leniency) - due
                ? draft
                : honest;
    }

    private double[] chances(double[] logits) {
        double top = logits[best(logits)];
        double[] weights = Arrays.stream(logits)
                .map(logit -> Math.exp((logit - top) / served.assumedTemperature()))
                .toArray();
        if (served.filters()) {
            double[] rising = Arrays.stream(weights)
                    .sorted()
                    .skip(served.topK() == 0 ? 0 : weights.length - served.topK())
                    .toArray();
            double enough = served.topP() * Arrays.stream(rising).sum();
            int last = rising.length - 1;
            for (double mass = rising[last];
                    last > 0 && mass < enough && rising[last - 1] >= served.minP();
                    mass += rising[last]) {
                last--;
            }
            double least = rising[last];
            Arrays.setAll(weights, rank -> weights[rank] < least ? 0 : weights[rank]);
        }
        double total = Arrays.stream(weights).sum();
        Arrays.setAll(weights, rank -> weights[rank] / total);
        return weights;
    }

    private static double[] disturbed(double[] logprobs, double deviation, SplittableRandom random) {
        return Arrays.stream(logprobs)
                .map(logprob -> logprob + deviation * random.nextGaussian())
                .toArray();
    }

    private static int best(double[] logits) {
        int best = 0;
        for (int rank = 1; rank < logits.length; rank++) {
            best = logits[rank] > logits[best] ? rank : best;
        }
        return best;
    }
}
