package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.CanaryFigures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One completed answer to a canary. The repeat counts from 1 in its phase. */
record CanaryAnswer(int block, Phase phase, int repeat, RequestRecord request, boolean right) {
    static List<CanaryAnswer> allOf(TrialEvidence evidence, String side, String id) {
        int canaries = evidence.spec().checks().canaries().size();
        List<CanaryAnswer> answers = new ArrayList<>();
        for (Attempt attempt : evidence.attempts()) {
            attempt.launch(side).ifPresent(launch -> {
                for (Phase phase : List.of(Phase.CANARY_BEFORE, Phase.CANARY_UNDER_LOAD, Phase.CANARY_AFTER)) {
                    Set<Long> right = launch.record().checks().stream()
                            .filter(check -> check.phase() == phase && check.passed())
                            .map(CheckOutcome::index)
                            .collect(Collectors.toSet());
                    launch.requests(phase).stream()
                            .filter(request ->
                                    request.completed() && request.tier().equals(id))
                            .forEach(request -> answers.add(new CanaryAnswer(
                                    attempt.block(),
                                    phase,
                                    (int) (request.index() / canaries) + 1,
                                    request,
                                    right.contains(request.index()))));
                }
            });
        }
        return answers;
    }

    /** Whether nothing shared its batch, so that an honest engine repeats it exactly. */
    boolean alone() {
        return phase != Phase.CANARY_UNDER_LOAD;
    }

    String text() {
        return request.output();
    }

    AnswerPair against(CanaryAnswer reference) {
        return new AnswerPair(block, phase, reference.request, request);
    }

    /** Such as "answer to the json canary after load (repeat 49)". */
    String place() {
        String when = phase == Phase.CANARY_BEFORE ? "before load" : alone() ? "after load" : "under load";
        return "answer to the " + request.tier().replace('_', ' ') + " " + when + " (repeat " + repeat + ")";
    }

    CanaryFigures.Mismatch mismatch(@Nullable String expected) {
        int[] ids = request.tokenIds();
        return new CanaryFigures.Mismatch(
                block,
                phase,
                repeat,
                Format.shortened(text(), 4000),
                ids == null ? null : Arrays.stream(ids).boxed().toList(),
                new CanaryFigures.Usage(request.inputTokens(), request.outputTokens()),
                request.finishReason(),
                expected);
    }
}
