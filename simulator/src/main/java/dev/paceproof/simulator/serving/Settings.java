package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Language;
import dev.paceproof.simulator.language.ToyModel;
import java.util.Set;

/**
 * All that decides how one launch answers.
 *
 * @param expertNoise whether each request is rounded as in a mixture of experts
 * @param batchRounding whether each request has rounding noise of its own, as it has in a batch
 * @param ignoredFields of a completion request
 */
public record Settings(
        Language language,
        ToyModel model,
        boolean expertNoise,
        Deployment deployment,
        Pace pace,
        FaultPlan faults,
        Speculation speculation,
        boolean batchRounding,
        Set<String> ignoredFields,
        int contextTokens,
        int slots,
        boolean prefixCache,
        long seed) {}
