package dev.paceproof.evidence.spec;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A job that chooses its sides as it goes. Its spec begins with one side, and each other joins the evidence when a block
 * first needs it, so that only what is launched is ever built.
 */
public sealed interface SearchPlan extends JobPlan permits TryPlan, BisectPlan, TunePlan {
    /** The side of that label. Only a tuning has levels. */
    Side side(String label, Map<String, String> levels);

    /** Every side that the plan holds, whole or as a part of others. */
    List<Side> sides();

    SearchPlan withEachSide(UnaryOperator<Side> change);
}
