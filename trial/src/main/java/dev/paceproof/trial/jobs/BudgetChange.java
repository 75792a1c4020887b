package dev.paceproof.trial.jobs;

import org.jspecify.annotations.Nullable;

/** What a user gives a run that is to go on. Each is a total for the whole run, and null leaves it as it is. */
public record BudgetChange(
        @Nullable Integer maxPairs,
        @Nullable Long maxTimeMs,
        @Nullable Integer finalists) {
    public static final BudgetChange NONE = new BudgetChange(null, null, null);
}
