package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Finding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges an ablation  and says what it should do next. The baseline opens the
 * screen, each variant follows in a block of its own, and the baseline closes it and scores their answers.
 */
public final class AblationJudgement {
    /** The next block. Its sides come in no order; there are none when the ablation is over. */
    public record Step(Purpose purpose, List<String> sides) {
        public static final Step STOP = new Step(Purpose.SCORING, List.of());

        public boolean stops() {
            return sides.isEmpty();
        }
    }

    private final TrialEvidence evidence;
    private final RuleSet rules;
    private final Ablation ablation;
    private final List<String> labels;

    /** Judged when first asked for, since the screen needs only the one that it has just launched. */
    private final Map<String, Entrant> entrants = new HashMap<>();

    /** By the version that the evidence records. */
    public AblationJudgement(TrialEvidence evidence) {
        this(evidence, RuleSets.RELEASED.of(evidence));
    }

    public AblationJudgement(TrialEvidence evidence, RuleSet rules) {
        this(evidence, rules, evidence.spec().plan(Ablation.class));
    }

    /** For a job that begins with an ablation's screen. */
    public AblationJudgement(TrialEvidence evidence, RuleSet rules, Ablation ablation) {
        this.rules = rules;
        this.evidence = evidence;
        this.ablation = ablation;
        labels = evidence.spec().sides().stream().skip(1).map(Side::name).toList();
    }

    public TrialEvidence evidence() {
        return evidence;
    }

    public RuleSet rules() {
        return rules;
    }

    public Ablation ablation() {
        return ablation;
    }

    public Entrant entrant(String label) {
        return entrants.computeIfAbsent(label, _ -> new Entrant(evidence, rules, label));
    }

    public List<Entrant> entrants() {
        return labels.stream().map(this::entrant).toList();
    }

    public Step step() {
        if (!baselineFailures().isEmpty()) {
            return Step.STOP;
        }
        return screenStep().orElseGet(this::afterScreen);
    }

    /** Nothing once the screen is over. */
    public Optional<Step> screenStep() {
        List<String> waiting = unscreened();
        if (baselineScreens() == 0 || !waiting.isEmpty()) {
            return Optional.of(
                    new Step(Purpose.SCREEN, List.of(baselineScreens() == 0 ? Side.BASELINE : waiting.getFirst())));
        }
        return baselineScreens() == 1
                        && entrants().stream()
                                .anyMatch(entrant -> entrant.contender().isPresent())
                ? Optional.of(new Step(Purpose.SCREEN, List.of(Side.BASELINE)))
                : Optional.empty();
    }

    /** How far the baseline's launches before and after the screen differ, as a share of the slower one's time. */
    public OptionalDouble drift() {
        List<Launch> ends = evidence.closed(Purpose.SCREEN).stream()
                .flatMap(attempt -> attempt.launch(Side.BASELINE).stream())
                .filter(LaunchPair::sound)
                .toList();
        return ends.size() < 2
                ? OptionalDouble.empty()
                : rules
                        .timing()
                        .times(
                                new LaunchPair(1, Side.BASELINE, ends.getFirst(), ends.getLast()),
                                evidence.spec().policy().primaryMetric(),
                                evidence.spec()
                                        .withSides(evidence.spec().sides().subList(0, 1)))
                        .stream()
                        .mapToDouble(times -> PairTimes.score(Math.abs(times.logRatio())))
                        .findFirst();
    }

    private Step afterScreen() {
        if (!invalid().isEmpty()) {
            return Step.STOP;
        }
        List<String> finalists = finals().toPair();
        return finalists.isEmpty()
                ? wrapUp()
                : new Step(
                        Purpose.PAIR,
                        Stream.concat(Stream.of(Side.BASELINE), finalists.stream())
                                .toList());
    }

    /** What is left to do when no more is to be measured. */
    public Step wrapUp() {
        return entrants().stream().anyMatch(Entrant::awaitsScores)
                ? new Step(Purpose.SCORING, List.of(Side.BASELINE))
                : Step.STOP;
    }

    /** A screen that was disturbed, or that a stop cut short, is repeated, unless it had already failed. */
    public List<String> unscreened() {
        Set<String> done = new HashSet<>();
        for (Attempt attempt : evidence.attempts()) {
            attempt.launches().stream()
                    .filter(launch -> (attempt.closed() && !attempt.setAside())
                            || launch.record().failure() != null)
                    .forEach(launch -> done.add(launch.side()));
        }
        return labels.stream().filter(label -> !done.contains(label)).toList();
    }

    private long baselineScreens() {
        return evidence.closed(Purpose.SCREEN).stream()
                .filter(attempt -> attempt.launch(Side.BASELINE).isPresent())
                .count();
    }

    public Finals finals() {
        return new Finals(
                entrants().stream()
                        .flatMap(entrant -> entrant.contender().stream())
                        .toList(),
                Seating.of(rules, ablation.finalists(), true, entrants()),
                rules.stopping(),
                evidence.spec().policy(),
                evidence.ending() != null);
    }

    public List<Finding> baselineFailures() {
        return Judgement.of(new TwoSides(evidence, Side.BASELINE, labels.getFirst()).baselineAlone(), rules)
                .invalid();
    }

    /** Why no winner could be trusted. If a finalist's pairs cannot be, a slower variant would win in its place. */
    List<Finding> invalid() {
        List<Finding> failures = baselineFailures();
        if (!failures.isEmpty()) {
            return failures;
        }
        boolean all = entrants().stream().allMatch(AblationJudgement::isInvalid);
        return entrants().stream()
                .filter(entrant -> isInvalid(entrant)
                        && (all || !entrant.judgement().pairs().isEmpty()))
                .map(entrant -> entrant.exit()
                        .orElseThrow()
                        .reasons()
                        .getFirst()
                        .reworded(sentence -> sentence + " (variant " + entrant.label() + ")"))
                .toList();
    }

    private static boolean isInvalid(Entrant entrant) {
        return entrant.exit()
                .filter(exit -> exit.verdict() == VariantVerdict.INVALID)
                .isPresent();
    }

    /** There is none before the end, and none whose last answers went unscored. */
    Optional<String> winner() {
        return finals().winner()
                .filter(label -> evidence.ending() != null
                        && invalid().isEmpty()
                        && entrant(label).correct());
    }

    public AblationResult result() {
        return new AblationWriter(this).write();
    }
}
