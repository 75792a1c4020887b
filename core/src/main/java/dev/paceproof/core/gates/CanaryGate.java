package dev.paceproof.core.gates;

import dev.paceproof.core.pairs.AnswerPair;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.Attempt;
import dev.paceproof.core.trial.CheckOutcome;
import dev.paceproof.core.trial.Phase;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.core.verdict.Gate;
import java.util.ArrayList;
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

/**
 * Holds every answer to one canary to the baseline's answers, right or wrong.
 *
 * <p>A different answer is no failure in itself, since a canary can sit on a near-tie. It fails when the margin where
 * it parts is large. Where no margin is to be had, it fails when the grader passes the baseline's answer and not this
 * one, or when it is broken, or has nothing in common with the baseline's.
 */
public final class CanaryGate {
    private static final int WORDS_THAT_CAN_TELL = 4;

    private record Answer(int block, Phase phase, RequestRecord request, boolean right) {}

    private final Policy policy;

    /** One for each different text. */
    private final Map<String, Answer> references = new LinkedHashMap<>();

    private final List<Answer> answers;

    private CanaryGate(TrialEvidence evidence, String id) {
        policy = evidence.spec().policy();
        answersOf(evidence, Side.BASELINE, id)
                .forEach(answer -> references.putIfAbsent(answer.request().output(), answer));
        answers = answersOf(evidence, Side.CANDIDATE, id);
    }

    public static Gate judge(TrialEvidence evidence, String id) {
        return new CanaryGate(evidence, id).judge();
    }

    private Gate judge() {
        if (answers.isEmpty() || references.isEmpty()) {
            return Gate.notRun("It was not answered by both sides.");
        }
        List<Answer> differing = answers.stream()
                .filter(answer -> !references.containsKey(answer.request().output()))
                .toList();
        for (Answer answer : differing) {
            Answer nearest = Collections.max(
                    references.values(),
                    Comparator.comparingInt(reference -> pair(reference, answer).sharedChars()));
            Optional<String> fault = fault(nearest, answer);
            if (fault.isPresent()) {
                return Gate.failed(
                        "The candidate's answer to the "
                                + answer.request().tier().replace('_', ' ')
                                + (answer.phase() == Phase.CANARY_BEFORE ? " before load " : " after load ")
                                + fault.get() + ".",
                        pair(nearest, answer).divergence());
            }
        }
        return Gate.passed((answers.size() - differing.size()) + " of " + Format.counted(answers.size(), "answer")
                + " are the baseline's"
                + (differing.isEmpty() ? "." : ", and the rest differ no more than a near-tie allows.")
                + (references.values().stream().allMatch(Answer::right)
                        ? ""
                        : " The baseline's own answer is wrong, which is not held against the candidate."));
    }

    /** Whether the baseline begins its answer to this canary the same way each time. */
    public static boolean baselineIsSteady(TrialEvidence evidence, String id) {
        List<Answer> answers = answersOf(evidence, Side.BASELINE, id);
        return answers.stream()
                .noneMatch(answer -> pair(answers.getFirst(), answer).partsAtFirstToken());
    }

    private Optional<String> fault(Answer reference, Answer answer) {
        if (policy.fidelity() == Policy.Fidelity.EXACT && references.size() == 1) {
            return Optional.of("differs from the baseline's, and fidelity is exact");
        }
        AnswerPair pair = pair(reference, answer);
        Optional<PartingMargin> margin = PartingMargin.of(pair);
        if (margin.isPresent() && margin.get().value() > FidelityGate.largeMargin(policy)) {
            return Optional.of(
                    "parts from the baseline's by a margin of " + (margin.get().listed() ? "" : "at least ")
                            + Format.number(margin.get().value()) + ", which is no near-tie");
        }
        if (margin.isPresent() && margin.get().listed()) {
            return Optional.empty();
        }
        if (!answer.right() && references.values().stream().allMatch(Answer::right)) {
            return Optional.of("is wrong, where the baseline's is right");
        }
        String text = answer.request().output();
        if (Degeneracy.brokenThroughout(text) && references.keySet().stream().noneMatch(Degeneracy::broken)) {
            return Optional.of(text.isBlank() ? "is empty" : "loops");
        }
        Set<List<String>> expected = wordPairs(reference.request().output());
        boolean unrelated = references.size() == 1
                && !answer.right()
                && policy.fidelity() != Policy.Fidelity.LOSSY
                && pair.partsAtFirstToken()
                && expected.size() >= WORDS_THAT_CAN_TELL
                && Collections.disjoint(expected, wordPairs(text));
        return unrelated ? Optional.of("has nothing in common with the baseline's") : Optional.empty();
    }

    private static Set<List<String>> wordPairs(String text) {
        List<String> words = Pattern.compile("\\w+")
                .matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(word -> word.group())
                .toList();
        return IntStream.range(1, words.size())
                .mapToObj(end -> words.subList(end - 1, end + 1))
                .collect(Collectors.toSet());
    }

    private static AnswerPair pair(Answer reference, Answer answer) {
        return new AnswerPair(answer.block(), answer.phase(), reference.request(), answer.request());
    }

    private static List<Answer> answersOf(TrialEvidence evidence, String side, String id) {
        List<Answer> answers = new ArrayList<>();
        for (Attempt attempt : evidence.attempts()) {
            attempt.launch(side).ifPresent(launch -> {
                for (Phase phase : List.of(Phase.CANARY_BEFORE, Phase.CANARY_AFTER)) {
                    Set<Long> right = launch.record().checks().stream()
                            .filter(check -> check.phase() == phase && check.status() == CheckOutcome.Status.PASSED)
                            .map(CheckOutcome::index)
                            .collect(Collectors.toSet());
                    launch.requests(phase).stream()
                            .filter(request ->
                                    request.completed() && request.tier().equals(id))
                            .forEach(request -> answers.add(
                                    new Answer(attempt.block(), phase, request, right.contains(request.index()))));
                }
            });
        }
        return answers;
    }
}
