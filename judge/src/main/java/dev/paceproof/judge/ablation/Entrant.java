package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Finding;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** One variant, judged against the baseline as the candidate of a comparison. */
public final class Entrant {
    private final String label;
    private final TrialEvidence all;
    private final Judgement judgement;

    Entrant(TrialEvidence all, RuleSet rules, String label) {
        this.all = all;
        this.label = label;
        judgement = Judgement.of(new TwoSides(all, Side.BASELINE, label).compared(), rules);
    }

    public String label() {
        return label;
    }

    public Judgement judgement() {
        return judgement;
    }

    private Optional<LaunchPair> screen() {
        return judgement.screenAndPairs().stream()
                .filter(pair -> pair.screened() && !pair.setAside())
                .findFirst();
    }

    /** Its screen against those of the baseline, which had the same prompts; above zero is faster. */
    public OptionalDouble screened() {
        double[] ratios = screen().stream()
                .flatMap(own -> all.closed(Purpose.SCREEN).stream()
                        .flatMap(attempt -> attempt.launch(Side.BASELINE).filter(LaunchPair::sound).stream())
                        .flatMap(baseline -> judgement
                                .rules()
                                .timing()
                                .times(
                                        new LaunchPair(own.block(), Side.BASELINE, baseline, own.candidate()),
                                        judgement.policy().primaryMetric(),
                                        judgement.evidence().spec())
                                .stream()))
                .mapToDouble(PairTimes::logRatio)
                .toArray();
        return ratios.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(AnytimeInterval.mean(ratios));
    }

    /** What has put it out of the running, with the reasons. */
    public record Exit(VariantVerdict verdict, List<Finding> reasons) {}

    public Optional<Exit> exit() {
        if (!judgement.invalid().isEmpty()) {
            return Optional.of(new Exit(VariantVerdict.INVALID, judgement.invalid()));
        }
        if (!judgement.failed().isEmpty()) {
            return Optional.of(new Exit(VariantVerdict.INCORRECT, judgement.failed()));
        }
        if (screen().isEmpty() || awaitsScores()) {
            return Optional.empty();
        }
        if (screened().isEmpty()) {
            return Optional.of(new Exit(
                    VariantVerdict.INVALID,
                    List.of(new Finding(
                            Code.METRIC_NOT_MEASURED,
                            Json.word(judgement.policy().primaryMetric())
                                    + " could not be measured in its screen. Choose another primary_metric."))));
        }
        // Stability alone is open after a crash in a block that a stop cut short. The block's repeat settles it.
        List<Finding> missing = judgement.missing().stream()
                .filter(gate -> all.ending() != null || gate.code() != Code.STABILITY_NOT_RUN)
                .toList();
        if (!missing.isEmpty()) {
            return Optional.of(new Exit(VariantVerdict.INVALID, missing));
        }
        return judgement.brokenCeilings().map(broken -> new Exit(VariantVerdict.OVER_BUDGET, List.of(broken)));
    }

    /** The answers of a variant that has failed need no score. */
    public boolean awaitsScores() {
        return judgement.failed().isEmpty()
                && judgement.invalid().isEmpty()
                && !judgement.sample().unscored().isEmpty();
    }

    public Optional<Finals.Contender> contender() {
        return exit().isPresent() ? Optional.empty() : timed();
    }

    /** Its times, whether or not it is still in the running. */
    Optional<Finals.Contender> timed() {
        return screened().stream()
                .mapToObj(ratio -> new Finals.Contender(label, ratio, judgement.times()))
                .findFirst();
    }

    /** Whether every gate that a pass needs has passed, its ceilings aside. */
    public boolean correct() {
        return judgement.invalid().isEmpty() && judgement.missing().isEmpty();
    }
}
