package dev.paceproof.judge.pairs;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answers drawn for scoring so far, with the scores that the baseline has given them.
 *
 * <p>Scoring an answer can cost as much as writing it, and only a running baseline can do it. The sides never run at
 * once, so scores lag: a launch of the baseline scores what earlier launches left. Nothing records what is owed. The
 * sample is drawn again from the run's seed each time, and {@link #unscored} is what it holds less what the evidence has
 * scores for. So the trial, a resumed run and {@code verify} all agree on it, and a candidate cannot tell which of its
 * answers will be read.
 *
 * <p>There are two kinds of answer, and they must not be mixed. The drawn {@link #answers} are chosen without a look at
 * their text, so the share of suspects among them is a fair estimate, on which a gate's error bound can rest. The
 * {@link #extras} are chosen because they look wrong. They find a rare fault that the draw would miss, but they would
 * bias any rate, so only damage that no rounding explains counts in them. Where an answer was scored twice, as after
 * a resumed block, the first score stands.
 */
public final class ScoredSample {
    private record Key(int block, Phase phase, long index) {
        static Key of(AnswerPair pair) {
            return new Key(pair.block(), pair.phase(), pair.baseline().index());
        }
    }

    /** Of each pair. */
    private static final int MOST_EXTRAS = 4;

    private final Map<Key, AnswerScore> scores = new HashMap<>();
    private final List<AnswerPair> answers;
    private final List<AnswerPair> extras;
    private final List<AnswerPair> askedFor;
    private final @Nullable ScoringMethod method;
    private final boolean needsScores;
    private final boolean sampled;

    /** The pairs may include one whose block is still open. The answers that gates ask for are scored after the drawn ones. */
    public ScoredSample(TrialEvidence evidence, List<LaunchPair> pairs, List<AnswerPair> askedFor) {
        this.askedFor = askedFor;
        Policy policy = evidence.spec().policy();
        List<LaunchRecord> baseline = Stream.concat(
                        evidence.launches(Side.BASELINE).stream(),
                        pairs.stream().map(LaunchPair::baseline))
                .map(Launch::record)
                .toList();
        baseline.stream()
                .flatMap(launch -> launch.scores().stream())
                .forEach(score -> scores.putIfAbsent(new Key(score.block(), score.phase(), score.index()), score));
        method = baseline.stream()
                .map(LaunchRecord::scoringMethod)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        needsScores = policy.fidelity() != Policy.Fidelity.EXACT && method != ScoringMethod.TEXT;
        sampled = evidence.spec().workload().samples();
        // A row far into a greedy dataset may set a temperature that nobody saw beforehand.
        Predicate<AnswerPair> asExpected = answer -> sampled
                || !answer.baseline()
                        .outlineOver(evidence.spec().workload().request())
                        .samples();
        answers = pairs.stream()
                .flatMap(pair -> pair
                        .sample(
                                evidence.header().seed(),
                                pair.screened() ? policy.minScoredAnswers() : policy.scoredAnswersPerPair())
                        .stream())
                .filter(asExpected)
                .toList();
        Set<Key> taken = answers.stream().map(Key::of).collect(Collectors.toSet());
        extras = sampled
                ? List.of()
                : pairs.stream()
                        .flatMap(pair -> extras(pair, taken))
                        .filter(asExpected)
                        .toList();
    }

    private static Stream<AnswerPair> extras(LaunchPair pair, Set<Key> taken) {
        return Stream.concat(pair.answersUnderLoad().stream(), pair.answers(Phase.WARMUP).stream())
                .filter(answer -> answer.partsAtFirstToken() && !taken.contains(Key.of(answer)))
                .limit(MOST_EXTRAS);
    }

    /** Drawn by the seed alone, and so fit for a test of how often answers are suspect. */
    public List<AnswerPair> answers() {
        return answers;
    }

    /** Answers that were not drawn but look wrong from their first token. Only plain damage in one can count. */
    public List<AnswerPair> extras() {
        return extras;
    }

    /** Whether the answers were sampled, and so differ between honest sides from their start. */
    public boolean sampled() {
        return sampled;
    }

    /** Null until a launch of the baseline has got far enough to tell. */
    public @Nullable ScoringMethod method() {
        return method;
    }

    public Optional<AnswerScore> score(AnswerPair pair) {
        return Optional.ofNullable(scores.get(Key.of(pair)));
    }

    /** What the next launch of the baseline must score. Identical answers need no score: their margins are equal. */
    public List<AnswerPair> unscored() {
        Set<Key> listed = new HashSet<>();
        return Stream.of(answers, extras, askedFor)
                .flatMap(List::stream)
                .filter(pair -> needsScores && !pair.identical() && score(pair).isEmpty() && listed.add(Key.of(pair)))
                .toList();
    }
}
