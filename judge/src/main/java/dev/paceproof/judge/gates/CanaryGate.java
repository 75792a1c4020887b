package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Gate;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds every answer to one canary to the baseline's answers, right or wrong.
 *
 * <p>A different answer is no failure in itself, since a canary can sit on a near-tie. It fails when the margin where
 * it parts is large. Where no margin is to be had, it fails when the grader passes the baseline's answer and not this
 * one, or when it is broken, or has nothing in common with the baseline's.
 */
final class CanaryGate {
    private static final int WORDS_THAT_CAN_TELL = 4;

    private final Policy policy;
    private final MarginTolerance tolerance;

    /** One for each different text. */
    private final Map<String, CanaryAnswer> references = new LinkedHashMap<>();

    private final boolean oneAnswerAlone;
    private final List<CanaryAnswer> answers;

    private CanaryGate(TrialEvidence evidence, String id) {
        policy = evidence.spec().policy();
        tolerance = MarginTolerance.of(evidence);
        List<CanaryAnswer> baseline = CanaryAnswer.allOf(evidence, Side.BASELINE, id);
        baseline.forEach(answer -> references.putIfAbsent(answer.text(), answer));
        oneAnswerAlone = baseline.stream()
                        .filter(CanaryAnswer::alone)
                        .map(CanaryAnswer::text)
                        .distinct()
                        .count()
                == 1;
        answers = CanaryAnswer.allOf(evidence, Side.CANDIDATE, id);
    }

    static Gate judge(TrialEvidence evidence, String id) {
        return new CanaryGate(evidence, id).judge();
    }

    /** With no baseline, every answer must be right; unless the canary needs skill, and the server errs as a weak model does. */
    static Gate judgeAlone(TrialEvidence evidence, Task canary) {
        List<CanaryAnswer> answers = CanaryAnswer.allOf(evidence, Side.CANDIDATE, canary.id());
        List<CanaryAnswer> wrong =
                answers.stream().filter(answer -> !answer.right()).toList();
        if (wrong.isEmpty()) {
            return answers.isEmpty()
                    ? Gate.notRun("It was not answered.")
                    : Gate.passed("All " + Format.counted(answers.size(), "answer") + " are right.")
                            .with(new CanaryFigures(answers.size(), 0, null));
        }
        CanaryAnswer first = wrong.getFirst();
        String right = answers.stream()
                .filter(CanaryAnswer::right)
                .findFirst()
                .map(CanaryAnswer::text)
                .orElse(null);
        CanaryFigures figures = new CanaryFigures(answers.size(), wrong.size(), first.mismatch(right));
        if (canary.skill() && merelyWeak(canary, answers, MarginTolerance.of(evidence))) {
            return Gate.notRun("The server's " + first.place() + " is wrong, though steady and to the point: "
                            + Format.quoted(first.text())
                            + ". Only a reference can tell a weak model from a damaged one.")
                    .with(figures);
        }
        return Gate.failed(
                        "The server's " + first.place() + " is wrong: " + Format.quoted(first.text()) + ". "
                                + wrong.size() + " of " + Format.counted(answers.size(), "answer") + " are wrong.",
                        null)
                .with(figures);
    }

    /** Its answers agree but for near-ties, and each takes up a word of what the question gives after its colon. */
    private static boolean merelyWeak(Task canary, List<CanaryAnswer> answers, MarginTolerance tolerance) {
        List<String> given = words(canary.question().substring(canary.question().indexOf(':') + 1));
        return answers.stream().allMatch(answer -> {
            AnswerPair pair = answer.against(answers.getFirst());
            return pair.identical()
                    ? !Degeneracy.broken(answer.text()) && !Collections.disjoint(given, words(answer.text()))
                    : tolerance.explains(pair);
        });
    }

    private Gate judge() {
        if (answers.isEmpty() || references.isEmpty()) {
            return Gate.notRun("It was not answered by both sides.");
        }
        List<CanaryAnswer> differing = answers.stream()
                .filter(answer -> !references.containsKey(answer.text()))
                .toList();
        for (CanaryAnswer answer : differing) {
            Optional<String> fault = fault(nearest(answer), answer);
            if (fault.isPresent()) {
                return Gate.failed(
                                "The candidate's " + answer.place() + " " + fault.get() + ".",
                                answer.against(nearest(answer)).divergence())
                        .with(figures(differing, answer));
            }
        }
        return Gate.passed((answers.size() - differing.size()) + " of " + Format.counted(answers.size(), "answer")
                        + " are the baseline's"
                        + (differing.isEmpty() ? "." : ", and the rest differ no more than rounding explains.")
                        + (baselineIsRight()
                                ? ""
                                : " The baseline's own answer is wrong, which is not held against the candidate."))
                .with(figures(differing, differing.isEmpty() ? null : differing.getFirst()));
    }

    private CanaryFigures figures(List<CanaryAnswer> differing, @Nullable CanaryAnswer first) {
        return new CanaryFigures(
                answers.size(),
                differing.size(),
                first == null ? null : first.mismatch(nearest(first).text()));
    }

    private CanaryAnswer nearest(CanaryAnswer answer) {
        return Collections.max(
                references.values(),
                Comparator.comparingInt(reference -> answer.against(reference).sharedChars()));
    }

    private boolean baselineIsRight() {
        return references.values().stream().allMatch(CanaryAnswer::right);
    }

    /** Whether the baseline begins its answer to this canary the same way each time. */
    static boolean baselineIsSteady(TrialEvidence evidence, String id) {
        List<CanaryAnswer> answers = CanaryAnswer.allOf(evidence, Side.BASELINE, id);
        return answers.stream()
                .filter(CanaryAnswer::alone)
                .noneMatch(answer -> answer.against(answers.getFirst()).partsAtFirstToken());
    }

    private Optional<String> fault(CanaryAnswer reference, CanaryAnswer answer) {
        if (policy.fidelity() == Policy.Fidelity.EXACT && oneAnswerAlone && answer.alone()) {
            return Optional.of("differs from the baseline's, and fidelity is exact");
        }
        AnswerPair pair = answer.against(reference);
        Optional<String> farApart = tolerance.exceededBy(pair);
        if (farApart.isPresent() || tolerance.explains(pair)) {
            return farApart;
        }
        if (!answer.right() && baselineIsRight()) {
            return Optional.of("is wrong, where the baseline's is right");
        }
        String text = answer.text();
        if (Degeneracy.brokenThroughout(text) && references.keySet().stream().noneMatch(Degeneracy::broken)) {
            return Optional.of(text.isBlank() ? "is empty" : "loops");
        }
        Set<List<String>> expected = wordPairs(reference.text());
        boolean unrelated = oneAnswerAlone
                && !answer.right()
                && policy.fidelity() != Policy.Fidelity.LOSSY
                && pair.partsAtFirstToken()
                && expected.size() >= WORDS_THAT_CAN_TELL
                && Collections.disjoint(expected, wordPairs(text));
        return unrelated ? Optional.of("has nothing in common with the baseline's") : Optional.empty();
    }

    private static List<String> words(String text) {
        return Pattern.compile("[\\p{L}\\p{N}]+")
                .matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(word -> word.group())
                .toList();
    }

    static Set<List<String>> wordPairs(String text) {
        List<String> words = words(text);
        return IntStream.range(1, words.size())
                .mapToObj(end -> words.subList(end - 1, end + 1))
                .collect(Collectors.toSet());
    }
}
