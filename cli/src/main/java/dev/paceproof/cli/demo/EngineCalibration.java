package dev.paceproof.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.verdict.CompareResult;
import dev.paceproof.core.verdict.Gate;
import dev.paceproof.core.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Comparisons on the real engine whose right outcome is known beforehand. */
final class EngineCalibration {
    private static final double MOST_OWN_SHARE = 0.1;
    private static final int CONTROL_TRIALS = 5;

    enum Expectation {
        NO_FALSE_VERDICT("neither faster nor incorrect"),
        FIDELITY_PASSES("fidelity passes"),
        FIDELITY_FAILS("fidelity fails");

        private final String words;

        Expectation(String words) {
            this.words = words;
        }

        String words() {
            return words;
        }

        boolean metBy(CompareResult result) {
            Gate fidelity = requireNonNull(result.gates().get(Judgement.FIDELITY));
            boolean correct = result.verdict() != Verdict.INCORRECT && result.verdict() != Verdict.INVALID;
            return switch (this) {
                case NO_FALSE_VERDICT -> correct && result.verdict() != Verdict.FASTER;
                case FIDELITY_PASSES -> correct && fidelity.hasPassed();
                case FIDELITY_FAILS -> fidelity.hasFailed();
            };
        }
    }

    /**
     * One real trial's outcome.
     *
     * @param wallMs timed from outside the trial: from reading its file to writing its reports
     * @param ownShare of that, what was not engine start, requests or scoring
     */
    record Row(String example, Expectation expected, boolean met, long wallMs, double ownShare, CompareResult result) {}

    private EngineCalibration() {}

    static List<Row> run(Examples examples) throws InterruptedException {
        List<Row> rows = new ArrayList<>();
        rows.add(trial(examples, "weights-4bit", Expectation.FIDELITY_FAILS));
        rows.add(trial(examples, "kv-cache-4bit", Expectation.FIDELITY_FAILS));
        rows.add(trial(examples, "flash-attention", Expectation.FIDELITY_PASSES));
        rows.add(trial(examples, "ngram-speculation", Expectation.FIDELITY_PASSES));
        for (int i = 0; i < CONTROL_TRIALS; i++) {
            rows.add(trial(examples, "against-itself", Expectation.NO_FALSE_VERDICT));
        }
        return rows;
    }

    private static Row trial(Examples examples, String name, Expectation expected) throws InterruptedException {
        long startNs = System.nanoTime();
        CompareResult result = examples.run(name, null, false);
        long wallMs = (System.nanoTime() - startNs) / 1_000_000;
        CompareResult.TimeSpent time = result.time();
        double ownShare = 1 - (time.startupMs() + time.requestsMs() + time.scoringMs()) / (double) wallMs;
        return new Row(name, expected, expected.metBy(result) && ownShare < MOST_OWN_SHARE, wallMs, ownShare, result);
    }
}
