package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The last test, of the build that ships.
 *
 * @param sameAsMeasured whether it is made of the very bytes that were measured
 * @param note that, in a sentence
 * @param differences between the measured candidate, as {@code baseline}, and this
 * @param command the user's own {@code smoke}
 */
public record FinalSmoke(
        CheckOutcome.Status status,
        Artifact artifact,
        boolean sameAsMeasured,
        @FreeText String note,
        List<Difference> differences,
        @Nullable Double firstCompletedResponseSeconds,
        @Nullable SuiteSection protocol,
        ChatSection.@Nullable Chats chatSummary,
        @Nullable CommandOutcome command,
        Map<String, Gate> gates) {}
