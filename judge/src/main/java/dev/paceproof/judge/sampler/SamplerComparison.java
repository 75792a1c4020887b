package dev.paceproof.judge.sampler;

import dev.paceproof.evidence.spec.SamplerSettings;
import dev.paceproof.judge.verdict.SamplerFigures;
import dev.paceproof.judge.verdict.SamplerFigures.Measure;
import dev.paceproof.judge.verdict.SamplerFigures.Row;
import java.util.List;

/**
 * Holds the candidate's mean of each measure to the baseline's own, which is the control for all that is not known of the
 * sampler: a server's defaults, the order of its filters, the tokens beyond the list.
 *
 * <p>A difference must pass a boundary for chance, which holds however often it is looked at, and then a tolerance for
 * rounding, which does not shrink as tokens grow.
 */
public final class SamplerComparison {
    /** With fewer on a side, a mean is too far from normal. */
    private static final int FEWEST_TOKENS = 200;

    /** For each of five measures. */
    private static final double LEVEL = 0.003 / 5;

    /** Robbins's normal mixture is tightest at about fifteen times as many tokens. */
    private static final double MIXTURE_TOKENS = 500;

    /** The variance that rounding may add to a logit. That of a 4-bit KV cache is more than twice this. */
    private static final double ROUNDING_VARIANCE = 0.06;

    /** Noise on the logits gives greedy answers a mean margin of a sixth of its variance, or more. */
    private static final double VARIANCE_FOR_EACH_MARGIN = 6;

    /** Below this, noise acts only at near-ties, and so grows with the inverse of the temperature and not its square. */
    private static final double COLD = 0.7;

    private static final int WILD_ANSWERS_THAT_FAIL = 5;
    private static final double TAIL_EXCESS_OF_A_GOOD_FIT = 0.02;

    /** The standard normal's 99th percentile. */
    private static final double SURE = 2.33;

    private final SamplerSettings settings;
    private final ChoiceTotals baseline;
    private final ChoiceTotals candidate;
    private final double rounding;
    private final double lossy;
    private final double level;

    public SamplerComparison(
            SamplerSettings settings, double lossyBudget, ChoiceTotals baseline, ChoiceTotals candidate) {
        this(settings, magnification(settings), 1, lossyBudget, baseline, candidate);
    }

    /**
     * For tokens at several temperatures.
     *
     * @param magnified the mean of their {@link #magnification}
     * @param levelShare how much of the usual chance of a false alarm this test may have
     */
    public SamplerComparison(
            SamplerSettings settings,
            double magnified,
            double levelShare,
            double lossyBudget,
            ChoiceTotals baseline,
            ChoiceTotals candidate) {
        level = LEVEL * levelShare;
        this.settings = settings;
        this.baseline = baseline;
        this.candidate = candidate;

        rounding = ROUNDING_VARIANCE * magnified;
        lossy = VARIANCE_FOR_EACH_MARGIN * lossyBudget * magnified;
    }

    /** How much a temperature magnifies noise on the logits. */
    public static double magnification(SamplerSettings settings) {
        double temperature = settings.samples() ? settings.assumedTemperature() : 1;
        return 1 / (temperature * Math.max(temperature, COLD));
    }

    public SamplerFigures figures() {
        return new SamplerFigures(baseline.tokens(), candidate.tokens(), candidate.wildAnswers(), rows());
    }

    public boolean fails() {
        return wild() || rows().stream().anyMatch(Row::fails);
    }

    /** A few answers of noise hardly move a mean, since they widen its variance as much. So they are counted. */
    public boolean wild() {
        return candidate.wildAnswers() >= WILD_ANSWERS_THAT_FAIL
                && baseline.wildAnswers() == 0
                && baseline.mean(Measure.TAIL) < TAIL_EXCESS_OF_A_GOOD_FIT;
    }

    /**
     * For the filters and the penalties: whether they move the baseline so far that a candidate which ignored them, and so
     * had a mean of 0, would nearly always fail. Only the baseline's answers decide it.
     */
    public boolean wouldNoticeIgnoring(Measure measure) {
        if (baseline.tokens() < FEWEST_TOKENS) {
            return false;
        }
        double effect = Math.abs(baseline.mean(measure));
        // Tokens that a filter should have removed add a variance of their own, which the baseline lacks.
        double error = Math.sqrt(
                2 * baseline.varianceOfMean(measure) + (measure == Measure.FILTERED ? effect / baseline.tokens() : 0));
        return effect > settingTolerance(measure) + (boundary(baseline.tokens()) + SURE) * error;
    }

    private List<Row> rows() {
        if (Math.min(baseline.tokens(), candidate.tokens()) < FEWEST_TOKENS) {
            return List.of();
        }
        if (!settings.samples()) {
            return List.of(ofSetting(Measure.REPEATED));
        }
        // Where a filter leaves one token, rounding decides which.
        double atTheCut = Math.abs(baseline.mean(Measure.FILTERED)) / 4;
        return List.of(
                ofShape(Measure.SURPRISE, 1, 0.015, 0.25),
                ofShape(Measure.BEST, -1, 0.008 + atTheCut, 0.05),
                ofShape(Measure.TAIL, 1, 0.002, 0.04),
                ofSetting(Measure.FILTERED),
                ofSetting(Measure.REPEATED));
    }

    /**
     * Noise moves such a measure one way, towards less likely tokens. So there is little room on the other side, but for
     * as much as the baseline's own noise, which a candidate may lack.
     *
     * @param direction the way in which noise moves it
     * @param slope how far, for each unit of variance in the tempered logits
     */
    private Row ofShape(Measure measure, int direction, double floor, double slope) {
        double own = Math.clamp(direction * baseline.mean(measure), 0, slope * rounding);
        double noisier = floor + own + slope * (rounding + lossy);
        double sharper = floor + own + slope * lossy / 4;
        return direction > 0 ? row(measure, sharper, noisier) : row(measure, noisier, sharper);
    }

    private Row ofSetting(Measure measure) {
        return row(measure, settingTolerance(measure), settingTolerance(measure));
    }

    /** Rounding carries tokens across a setting's edge, in proportion to what the setting does. */
    private double settingTolerance(Measure measure) {
        return 0.003
                + Math.abs(baseline.mean(measure)) / (measure == Measure.FILTERED ? 4 : 10)
                + 0.02 * rounding
                + 0.04 * lossy;
    }

    private Row row(Measure measure, double below, double above) {
        double chance = boundary(Math.min(baseline.tokens(), candidate.tokens()))
                * Math.sqrt(baseline.varianceOfMean(measure) + candidate.varianceOfMean(measure));
        double own = baseline.mean(measure);
        return new Row(measure, own, candidate.mean(measure), own - chance - below, own + chance + above);
    }

    /** In standard errors: about 4.3 at ten thousand tokens, and 4.7 at a million. */
    private double boundary(long tokens) {
        return Math.sqrt((1 + MIXTURE_TOKENS / tokens)
                * (StrictMath.log(1 + tokens / MIXTURE_TOKENS) - 2 * StrictMath.log(level)));
    }
}
