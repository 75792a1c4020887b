package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.SamplerSettings;
import java.util.List;

/**
 * Margins under a request's penalties. Log-probabilities are from before the penalties, so by them alone an engine that
 * applies the penalties would look damaged, and one that ignores them perfect.
 */
final class PenalizedMargins {
    private PenalizedMargins() {}

    /** With no penalties, they stay as they are. A token that was excused its margin, as a guessed one may be, stays excused. */
    static double[] of(RankedAnswer answer, double[] unpenalized) {
        SamplerSettings settings = SamplerSettings.of(answer.options());
        if (!settings.penalizes()) {
            return unpenalized;
        }
        TokenHistory history = new TokenHistory(settings, answer.promptIds(), answer.ids());
        double[] margins = new double[unpenalized.length];
        for (int i = 0; i < margins.length; i++) {
            RankedAnswer.Position position = answer.positions().get(i);
            history.advanceTo(position.offset());
            Ranking.Entry emitted =
                    new Ranking.Entry(position.emitted(), position.ranking().emittedLogprob());
            List<Ranking.Entry> rivals = position.ranking().top().stream()
                    .filter(rival ->
                            rival.id() != emitted.id() && !answer.suppressed().contains(rival.id()))
                    .toList();
            boolean excused =
                    unpenalized[i] == 0 && rivals.stream().anyMatch(rival -> rival.logprob() > emitted.logprob());
            for (Ranking.Entry rival : excused ? List.<Ranking.Entry>of() : rivals) {
                margins[i] = Math.max(margins[i], history.leastLead(rival, emitted));
            }
        }
        return margins;
    }
}
