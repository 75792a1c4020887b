package dev.paceproof.judge.result.qualification;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The candidate's speed against one reference.
 *
 * @param verdict on speed alone
 */
public record Headline(
        String reference,
        Verdict verdict,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int pairs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LaunchSpeeds launchSpeeds,
        @Nullable Double referenceOutputTokensPerS,
        @Nullable Double candidateOutputTokensPerS) {}
