package dev.paceproof.judge.verdict;

/** How readily one side's answers leave its own greedy ones, at a temperature of 0.1 and of 1. */
public record SamplingFigures(int prompts, Departures cold, Departures hot) {
    /** Of each answer, the words up to the first that departs are counted. */
    public record Departures(int departures, int words) {
        public double rate() {
            return departures / (double) Math.max(1, words);
        }
    }
}
