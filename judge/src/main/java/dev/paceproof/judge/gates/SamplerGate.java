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
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tests how the tokens under load were chosen: the sampling of a sampled workload, and the penalties of any that sets them. */
final class SamplerGate {
    static final GateRule RULE = GateRule.single(GateId.SAMPLER, GateRule.Need.PASS, sides -> Optional.of(judge(sides)))
            .scoring(SamplerGate::drawn);

    /** The top-up aims at all of {@link Policy#sampledTokens}. Answers may end early, and not every token can be ranked. */
    private static final double SHARE_OF_TOKENS_NEEDED = 0.8;

    /**
     * Rows of different temperatures are also tested in the bands between these. Rounding and a fault both weigh far more in cold
     * rows, so over all the rows the first widens the tolerance, and the second the variance.
     */
    private static final List<Double> BAND_EDGES = List.of(0.15, 0.3, 0.6);

    private static final double LEVEL_SHARE_OF_A_BAND = 0.1;

    private final Comparison sides;

    /** The answers that it tests, with how each was asked. A dataset's rows may differ in that. */
    private final List<AnswerPair> answers;

    private final List<SamplerSettings> asked;
    private final SamplerSettings settings;
    private final ChoiceTotals baseline = new ChoiceTotals();
    private final ChoiceTotals candidate = new ChoiceTotals();
    private final List<AnswerPair> wild = new ArrayList<>();
    /** Of answers that are the baseline's own. They show no fault, and are not scored. */
    private long identicalTokens;

    private int unscored;

    private final double levelShare;

    private SamplerGate(Comparison sides, List<AnswerPair> answers, double levelShare) {
        this.levelShare = levelShare;
        this.sides = sides;
        this.answers = answers;
        TrialSpec spec = sides.evidence().spec();
        asked = answers.stream().map(answer -> settings(spec, answer)).toList();
        settings = asked.stream()
                .max(Comparator.comparing(SamplerSettings::samples)
                        .thenComparing(SamplerSettings::penalizes)
                        .thenComparing(SamplerSettings::filters))
                .orElse(SamplerSettings.of(spec.workload().request()));
    }

    private static SamplerSettings settings(TrialSpec spec, AnswerPair answer) {
        return SamplerSettings.of(answer.baseline().outlineOver(spec.workload().request()));
    }

    private static Gate judge(Comparison sides) {
        TrialSpec spec = sides.evidence().spec();
        List<AnswerPair> all = sides.pairs().stream()
                .flatMap(pair -> drawn(spec, pair).stream())
                .toList();
        Gate gate = new SamplerGate(sides, all, 1).judge();
        Collection<List<AnswerPair>> bands = all.stream()
                .collect(Collectors.groupingBy(
                        answer -> BAND_EDGES.stream()
                                .filter(edge -> settings(spec, answer).assumedTemperature() > edge)
                                .count(),
                        TreeMap::new,
                        Collectors.toList()))
                .values();
        return gate.hasFailed() || bands.size() < 2
                ? gate
                : bands.stream()
                        .map(band -> new SamplerGate(sides, band, LEVEL_SHARE_OF_A_BAND).judge())
                        .filter(Gate::hasFailed)
                        .findFirst()
                        .orElse(gate);
    }

    /**
     * Every answer under load, unless a pair has more than twice the tokens that a pass needs, or a screen ten times. Scoring
     * can cost as much as writing, and beyond that the tolerance decides, and not chance.
     */
    private static List<AnswerPair> drawn(TrialSpec spec, LaunchPair pair) {
        Predicate<AnswerPair> tested = answer -> settings(spec, answer).samples()
                || (settings(spec, answer).penalizes() && !spec.workload().samples());
        List<AnswerPair> answers =
                pair.answersUnderLoad().stream().filter(tested).toList();
        double length = answers.stream()
                .mapToInt(answer -> answer.baseline().outputTokens())
                .average()
                .orElse(0);
        double most = Math.ceil((pair.screened() ? 10 : 2) * spec.policy().sampledTokens() / Math.max(1, length));
        // The baseline's text is the seed, so a candidate cannot know which answers are drawn.
        return answers.size() <= most
                ? answers
                : pair.sample(answers.getFirst().baseline().output().hashCode(), Integer.MAX_VALUE).stream()
                        .filter(tested)
                        .limit((int) most)
                        .toList();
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
        answers.forEach(this::add);
        SamplerComparison comparison = new SamplerComparison(
                settings, magnification(), levelShare, sides.policy().lossyBudget(), baseline, candidate);
        return outcome(comparison)
                .with(comparison.figures())
                .examining(candidate.tokens() + identicalTokens, Gate.Unit.TOKENS);
    }

    /** The mean over the baseline's tokens. */
    private double magnification() {
        double sum = 0;
        long tokens = 0;
        for (int i = 0; i < answers.size(); i++) {
            sum += SamplerComparison.magnification(asked.get(i))
                    * answers.get(i).baseline().outputTokens();
            tokens += answers.get(i).baseline().outputTokens();
        }
        return tokens == 0 || asked.stream().allMatch(settings::equals)
                ? SamplerComparison.magnification(settings)
                : sum / tokens;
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
        List<String> temperatures = asked.stream()
                .map(SamplerSettings::assumedTemperature)
                .sorted()
                .distinct()
                .map(each -> BigDecimal.valueOf(each).stripTrailingZeros().toPlainString())
                .toList();
        String how = "sampling at "
                + (temperatures.size() > 1
                        ? "temperatures from " + temperatures.getFirst() + " to " + temperatures.getLast()
                        : settings.temperature() == null
                                ? "the server's own temperature"
                                : "temperature "
                                        + BigDecimal.valueOf(settings.assumedTemperature())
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
