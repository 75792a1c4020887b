package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The correctness checks beside fidelity.
 *
 * @param canaryRepeats how often each canary is asked before load, concurrently, and after it, in each launch
 * @param canaryConcurrency how many canaries are in flight in the concurrent round; 1 leaves that round out
 * @param riders how many of a launch's timed prompts end in a canary's question
 * @param samplingPrompts how many prompts are answered at each temperature, once a side
 * @param reasoningTokens what was added to the tasks' length limits, for a model that thinks first
 * @param contextTokens the context length to test, where the server does not tell it or a shorter one is meant
 * @param suites the long ones, run once a side
 * @param coverage null in a spec from before the coverage pass, which then does not run
 */
public record Checks(
        int canaryRepeats,
        int canaryConcurrency,
        int riders,
        int samplingPrompts,
        int reasoningTokens,
        @Nullable Integer contextTokens,
        List<Task> canaries,
        List<Suite> suites,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Coverage coverage) {

    /** How much the coverage pass asks. */
    public enum Coverage {
        /** What fits a fifth of the trial, or 30 s. */
        DEFAULT,
        FULL,
        OFF
    }

    public Checks {
        canaries = List.copyOf(canaries);
        suites = List.copyOf(suites);
    }

    public boolean covers() {
        return coverage != null && coverage != Coverage.OFF;
    }

    /** Whether the two take about as long, whatever their seeds drew. */
    public boolean sameSize(Checks other) {
        return size().equals(other.size()) && (covers() ? coverage == other.coverage : !other.covers());
    }

    private List<Integer> size() {
        return List.of(
                canaryRepeats,
                canaryConcurrency,
                samplingPrompts,
                canaries.size(),
                suites.stream().mapToInt(suite -> suite.tasks().size()).sum());
    }

    public Checks withoutCoverage() {
        return new Checks(
                canaryRepeats,
                canaryConcurrency,
                riders,
                samplingPrompts,
                reasoningTokens,
                contextTokens,
                canaries,
                suites,
                Coverage.OFF);
    }
}
