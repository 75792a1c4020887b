package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.SamplerSettings;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.sampler.ChoiceTotals;
import dev.paceproof.judge.sampler.SamplerComparison;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.SamplerFigures;
import dev.paceproof.judge.verdict.SamplerFigures.Measure;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tests how the tokens under load were chosen: the sampling of a sampled workload, and the penalties of any that sets them. */
final class SamplerGate {
    static final GateRule RULE = GateRule.single(
                    GateId.SAMPLER, GateRule.Need.PASS, sides -> Optional.of(new SamplerGate(sides).judge()))
            .scoring(SamplerGate::drawn);

    /** The top-up aims at all of {@link Policy#sampledTokens}. Answers may end early, and not every token can be ranked. */
    private static final double SHARE_OF_TOKENS_NEEDED = 0.8;

    private final Comparison sides;
    private final SamplerSettings settings;
    private final ChoiceTotals baseline = new ChoiceTotals();
    private final ChoiceTotals candidate = new ChoiceTotals();
    private final List<AnswerPair> wild = new ArrayList<>();
    /** Of answers that are the baseline's own. They show no fault, and are not scored. */
    private long identicalTokens;

    private int unscored;

    private SamplerGate(Comparison sides) {
        this.sides = sides;
        settings = SamplerSettings.of(sides.evidence().spec().workload().request());
    }

    /**
     * Every answer under load, unless a pair has more than twice the tokens that a pass needs, or a screen ten times. Scoring
     * can cost as much as writing, and beyond that the tolerance decides, and not chance.
     */
    private static List<AnswerPair> drawn(TrialSpec spec, LaunchPair pair) {
        SamplerSettings settings = SamplerSettings.of(spec.workload().request());
        if (!settings.samples() && !settings.penalizes()) {
            return List.of();
        }
        List<AnswerPair> answers = pair.answersUnderLoad();
        double length = answers.stream()
                .mapToInt(answer -> answer.baseline().outputTokens())
                .average()
                .orElse(0);
        double most = Math.ceil((pair.screened() ? 10 : 2) * spec.policy().sampledTokens() / Math.max(1, length));
        // The baseline's text is the seed, so a candidate cannot know which answers are drawn.
        return answers.size() <= most
                ? answers
                : pair.sample(answers.getFirst().baseline().output().hashCode(), (int) most);
    }

    private Gate judge() {
        Gate gate = settings.samples() || settings.penalizes() ? test() : null;
        String greedy = "The workload is greedy. Set a temperature to test sampling under load.";
        if (gate == null) {
            return Gate.untested(Behaviour.SAMPLED_LOAD, greedy).examining(0, Gate.Unit.TOKENS);
        }
        // A gate that lists something as untested is excused, which one that awaits scores must not be.
        return settings.samples() || !(gate.hasPassed() || gate.excused())
                ? gate
                : gate.leaving(Behaviour.SAMPLED_LOAD, greedy);
    }

    private Gate test() {
        if (sides.policy().fidelity() == Policy.Fidelity.EXACT) {
            return untested("Under exact fidelity no answer is scored.").examining(0, Gate.Unit.TOKENS);
        }
        if (sides.sample().method() == ScoringMethod.TEXT) {
            return untested("The baseline offers nothing to score with.").examining(0, Gate.Unit.TOKENS);
        }
        sides.pairs().forEach(pair -> drawn(sides.evidence().spec(), pair).forEach(this::add));
        SamplerComparison comparison =
                new SamplerComparison(settings, sides.policy().lossyBudget(), baseline, candidate);
        return outcome(comparison)
                .with(comparison.figures())
                .examining(candidate.tokens() + identicalTokens, Gate.Unit.TOKENS);
    }

    private void add(AnswerPair answer) {
        if (answer.identical()) {
            identicalTokens += answer.baseline().outputTokens();
            return;
        }
        AnswerScore score = sides.sample().score(answer).orElse(null);
        if (score == null) {
            unscored++;
            return;
        }
        choices(score.baseline()).ifPresent(baseline::add);
        choices(score.candidate()).ifPresent(candidate::add);
        choices(score.candidate()).filter(ChoiceTotals::wild).ifPresent(_ -> wild.add(answer));
    }

    private static Optional<ChoiceStatistics> choices(AnswerScore.Scored answer) {
        return Optional.ofNullable(answer.details()).map(AnswerDetails::choices);
    }

    private Gate outcome(SamplerComparison comparison) {
        long tokens = candidate.tokens() + identicalTokens;
        Optional<SamplerFigures.Row> off = comparison.figures().measures().stream()
                .filter(SamplerFigures.Row::fails)
                .min(Comparator.comparing(row -> !isSetting(row.measure())));
        if (off.isPresent()) {
            return Gate.failed(fault(off.get()), null);
        }
        if (comparison.wild()) {
            return Gate.failed(
                    Format.counted(wild.size(), "sampled answer")
                            + " are full of tokens that the baseline finds unlikely, and none of the baseline's own is.",
                    wild.getFirst().divergence());
        }
        if (unscored > 0 || sides.pairs().isEmpty()) {
            return Gate.notRun(
                    unscored > 0
                            ? Format.counted(unscored, "answer") + " had yet to be scored."
                            : "No prompt was answered by both sides.");
        }
        long own = baseline.tokens() + identicalTokens;
        if (2 * tokens < own) {
            return Gate.notRun("Only " + Format.counted(tokens, "token") + " of the candidate's could be tested, and "
                    + Format.counted(own, "token") + " of the baseline's.");
        }
        if (!settings.samples()) {
            return greedyOutcome(comparison, tokens);
        }
        long needed = (long)
                Math.ceil(SHARE_OF_TOKENS_NEEDED * (double) sides.policy().sampledTokens());
        boolean compared = !comparison.figures().measures().isEmpty() || candidate.tokens() <= identicalTokens;
        if (own < needed || !compared) {
            return untested(
                    baseline.tokens() == 0 && identicalTokens == 0
                            ? "The baseline gives no distributions over tokens."
                            : "The baseline's answers have " + Format.counted(own, "token")
                                    + " that can be tested, which is too few. Ask for more requests, longer answers or more scored answers.");
        }
        return sampledPass(comparison, tokens);
    }

    /** Where nine answers in ten are the baseline's own, the two agree under the penalties, whatever those did. */
    private Gate greedyOutcome(SamplerComparison comparison, long tokens) {
        return comparison.wouldNoticeIgnoring(Measure.REPEATED) || identicalTokens > 9 * baseline.tokens()
                ? Gate.passed("In " + Format.counted(tokens, "token")
                                + ", the candidate applies the workload's penalties as the baseline does.")
                        .covering("the workload's penalties")
                : untested(tooWeak());
    }

    private Gate sampledPass(SamplerComparison comparison, long tokens) {
        Double temperature = settings.temperature();
        String how = "sampling at "
                + (temperature == null
                        ? "the server's own temperature"
                        : "temperature "
                                + BigDecimal.valueOf(temperature)
                                        .stripTrailingZeros()
                                        .toPlainString());
        boolean filters = settings.filters() && comparison.wouldNoticeIgnoring(Measure.FILTERED);
        Gate gate = Gate.passed("The candidate's " + Format.counted(tokens, "sampled token")
                        + " are drawn as the baseline's are, as far as "
                        + (sides.policy().lossyBudget() > 0
                                ? "the lossy budget lets this be seen."
                                : "chance and rounding let this be seen.")
                        + (settings.filters() && !filters
                                ? " The workload's filters remove too few tokens to show whether they are applied."
                                : ""))
                .covering(how + (filters ? " with the workload's filters" : ""));
        if (!settings.penalizes()) {
            return gate;
        }
        return comparison.wouldNoticeIgnoring(Measure.REPEATED)
                ? gate.covering("the workload's penalties")
                : gate.leaving(Behaviour.LOAD_PENALTIES, tooWeak());
    }

    private static String tooWeak() {
        return "The workload's penalties change too few of the baseline's tokens to show whether they are applied.";
    }

    private Gate untested(String reason) {
        Gate gate = Gate.untested(settings.samples() ? Behaviour.SAMPLED_LOAD : Behaviour.LOAD_PENALTIES, reason);
        return settings.samples() && settings.penalizes() ? gate.leaving(Behaviour.LOAD_PENALTIES, reason) : gate;
    }

    /** Such a measure names the cause, where the others only show its effect. */
    private boolean isSetting(Measure measure) {
        return measure == Measure.FILTERED || (measure == Measure.REPEATED && settings.penalizes());
    }

    private String fault(SamplerFigures.Row row) {
        double difference = row.candidate() - row.baseline();
        String rate = Format.number(100 * Math.abs(difference)) + (difference > 0 ? " more" : " fewer") + " in 100 ";
        String finding = switch (row.measure()) {
            case SURPRISE ->
                "they are " + Format.number(Math.abs(difference)) + " nats "
                        + (difference > 0
                                ? "more surprising each, as from a higher temperature or a damaged model"
                                : "less surprising each, as from a lower temperature or a hidden filter");
            case BEST -> rate + "are the likeliest token";
            case TAIL -> rate + "have a probability under 1%";
            case FILTERED -> rate + "are ones that the workload's top_k, top_p or min_p removes";
            case REPEATED ->
                rate + "repeat an earlier token" + (settings.penalizes() ? ", under the workload's penalties" : "");
        };
        return "The candidate does not choose its tokens as the baseline does: over "
                + Format.counted(candidate.tokens(), "token") + ", " + finding + ".";
    }
}
