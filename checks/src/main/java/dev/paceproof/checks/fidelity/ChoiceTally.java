package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.SamplerSettings;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Sums up how an answer's tokens were chosen, for the test of the sampler. */
public final class ChoiceTally {
    /** In nats. Beyond this, a few tokens that were split otherwise than they were drawn would outweigh the rest. */
    private static final double MOST_SURPRISE = 8;

    private static final double TAIL_CHANCE = 0.01;

    private static final class Sum {
        private double sum;
        private double squares;

        void add(double excess) {
            sum += excess;
            squares += excess * excess;
        }

        ChoiceStatistics.Excess rounded() {
            return new ChoiceStatistics.Excess(Math.round(sum * 1e4) / 1e4, Math.round(squares * 1e4) / 1e4);
        }
    }

    private final RankedAnswer answer;
    private final SamplerSettings settings;
    private final TokenHistory history;
    private final Sum surprise = new Sum();
    private final Sum best = new Sum();
    private final Sum tail = new Sum();
    private final Sum filtered = new Sum();
    private final Sum repeated = new Sum();
    private int tokens;

    private ChoiceTally(RankedAnswer answer) {
        this.answer = answer;
        settings = SamplerSettings.of(answer.options());
        history = new TokenHistory(settings, answer.promptIds(), answer.ids());
    }

    /** Null for a greedy answer with no penalties, whose margins say it all. */
    public static @Nullable ChoiceStatistics of(RankedAnswer answer) {
        if (!answer.distributions()) {
            return null;
        }
        ChoiceTally tally = new ChoiceTally(answer);
        answer.positions().forEach(tally::add);
        return new ChoiceStatistics(
                tally.tokens,
                tally.surprise.rounded(),
                tally.best.rounded(),
                tally.tail.rounded(),
                tally.filtered.rounded(),
                tally.repeated.rounded());
    }

    private void add(RankedAnswer.Position position) {
        List<Ranking.Entry> top = position.ranking().top();
        List<Ranking.Entry> open = top.stream()
                .filter(entry -> !answer.suppressed().contains(entry.id()))
                .toList();
        if (open.isEmpty()) {
            return;
        }
        tokens++;
        history.advanceTo(position.offset());
        double unlistedMass = Math.max(
                0,
                1 - top.stream().mapToDouble(entry -> Math.exp(entry.logprob())).sum());
        double lowest = top.getLast().logprob();
        AskedDistribution unpenalized = new AskedDistribution(open, unlistedMass, lowest, settings);
        AskedDistribution asked = settings.penalizes()
                ? new AskedDistribution(
                        open.stream()
                                .map(entry -> new Ranking.Entry(entry.id(), history.penalized(entry)))
                                .toList(),
                        unlistedMass,
                        lowest,
                        settings)
                : unpenalized;
        int emitted = asked.outcomeOf(position.emitted());
        if (settings.samples()) {
            add(surprise, asked, emitted, outcome -> Math.min(MOST_SURPRISE, -Math.log(asked.chance(outcome))));
            add(best, asked, emitted, outcome -> outcome == 0 ? 1 : 0);
            add(tail, asked, emitted, outcome -> asked.chance(outcome) < TAIL_CHANCE ? 1 : 0);
            filtered.add((asked.removes(emitted) ? 1 : 0) - asked.removedMass());
        }
        add(
                repeated,
                unpenalized,
                unpenalized.outcomeOf(position.emitted()),
                outcome -> unpenalized.is(outcome, history::seen) ? 1 : 0);
    }

    private static void add(Sum sum, AskedDistribution distribution, int emitted, IntToDoubleFunction measure) {
        sum.add(measure.applyAsDouble(emitted) - distribution.expectation(measure));
    }
}
