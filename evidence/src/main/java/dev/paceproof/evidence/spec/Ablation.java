package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.Map;

/**
 * What makes a trial an ablation. Its variants are every side after the baseline.
 *
 * @param finalists how many variants get fresh pairs at a time; 0 stops after the screen
 * @param levels for each variant that factors made, its level of every factor
 *
 */
public record Ablation(int finalists, List<Factor> factors, Map<String, Map<String, String>> levels)
        implements JobPlan {
    public static final int USUAL_FINALISTS = 2;
    /**
     * One thing that is varied.
     *
     * @param baselineLevel the level at which the factor changes nothing
     * @param from the level that the effects of {@code others} are taken against
     */
    public record Factor(String name, String baselineLevel, String from, List<String> others) {}
}
