package dev.paceproof.cli.calibrate;

import static java.util.Objects.requireNonNull;

import dev.paceproof.cli.demo.Examples;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.ChecksKeys;
import dev.paceproof.spec.read.JobKeys;
import dev.paceproof.spec.read.PolicyKeys;
import dev.paceproof.spec.read.SideKeys;
import dev.paceproof.spec.read.WorkloadKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Comparisons on the real engine whose right outcome is known beforehand. */
final class EngineCalibration {
    private static final double MOST_OWN_SHARE = 0.1;
    private static final int CONTROL_TRIALS = 5;
    private static final String ITSELF = "against-itself";

    /** The model's own template, but for the start of each long message. */
    private static final String CUTTING_TEMPLATE = """
            {% for m in messages %}<|im_start|>{{ m.role }}
            {{ m.content[-60:] }}<|im_end|>
            {% endfor %}<|im_start|>assistant
            {{ '' }}""";

    enum Expectation {
        NO_FALSE_VERDICT("neither faster nor incorrect"),
        CORRECT("correct"),
        SAMPLER_PASSES("correct, and sampler passes"),
        FIDELITY_FAILS("fidelity fails"),
        INCORRECT("incorrect");

        private final String words;

        Expectation(String words) {
            this.words = words;
        }

        String words() {
            return words;
        }

        boolean metBy(CompareResult result) {
            Gate fidelity = requireNonNull(result.gates().get(GateNames.FIDELITY));
            boolean correct = result.verdict() != Verdict.INCORRECT
                    && result.verdict() != Verdict.INVALID
                    && fidelity.hasPassed();
            return switch (this) {
                case NO_FALSE_VERDICT -> correct && result.verdict() != Verdict.FASTER;
                case CORRECT -> correct;
                case SAMPLER_PASSES ->
                    correct
                            && requireNonNull(result.gates().get(Json.word(GateId.SAMPLER)))
                                    .hasPassed();
                case FIDELITY_FAILS -> fidelity.hasFailed();
                case INCORRECT -> result.verdict() == Verdict.INCORRECT;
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

    private final Examples examples;
    private final String only;
    private final List<Row> rows = new ArrayList<>();

    private EngineCalibration(Examples examples, String only) {
        this.only = only;
        this.examples = examples;
    }

    /** The cases with this in their name. */
    static List<Row> run(Examples examples, String only) throws InterruptedException {
        EngineCalibration real = new EngineCalibration(examples, only);
        real.example("weights-4bit", Expectation.FIDELITY_FAILS);
        real.example("kv-cache-4bit", Expectation.FIDELITY_FAILS);
        real.variant("stopping early", Expectation.INCORRECT, "--reverse-prompt", " the");
        real.variant("looping", Expectation.INCORRECT, "--repeat-penalty", "0.3");
        real.variant("cutting the prompt", Expectation.INCORRECT, "--chat-template", CUTTING_TEMPLATE);
        real.variant("forcing greedy decoding", Expectation.INCORRECT, "--top-k", "1");
        real.example("threads", Expectation.CORRECT);
        real.variant("another batch size", Expectation.CORRECT, "--batch-size", "32", "--ubatch-size", "16");
        real.example("flash-attention", Expectation.CORRECT);
        real.example("ngram-speculation", Expectation.CORRECT);
        real.sampled("weights-4bit", Expectation.FIDELITY_FAILS, 36);
        real.sampled("kv-cache-4bit", Expectation.FIDELITY_FAILS, 48);
        real.sampled("flash-attention", Expectation.SAMPLER_PASSES, 16);
        for (int i = 0; i < CONTROL_TRIALS; i++) {
            real.example(ITSELF, Expectation.NO_FALSE_VERDICT);
        }
        return real.rows;
    }

    private void example(String name, Expectation expected) throws InterruptedException {
        trial(name, name, expected, _ -> {});
    }

    /** A sampled load is topped up to 100 tokens for each scored answer, so these have fewer than their examples. */
    private void sampled(String example, Expectation expected, int scoredAnswers) throws InterruptedException {
        String name = example + " at temperature 0.7";
        trial(name, example, expected, settings -> {
            settings.override(JobKeys.NAME, "the calibration", name);
            settings.override(WorkloadKeys.TEMPERATURE, "the calibration", 0.7);
            settings.override(PolicyKeys.MIN_SCORED_ANSWERS, "the calibration", scoredAnswers);
        });
    }

    private void variant(String name, Expectation expected, String... arguments) throws InterruptedException {
        trial(name, ITSELF, expected, settings -> {
            settings.override(JobKeys.NAME, "the calibration", name);
            settings.overrideJson(
                    JobKeys.CANDIDATE.at(SideKeys.ARGS), "the calibration", Json.MAPPER.writeValueAsString(arguments));
            settings.override(ChecksKeys.SAMPLING_PROMPTS, "the calibration", 10);
            settings.override(ChecksKeys.CANARY_CONCURRENCY, "the calibration", 4);
        });
    }

    private void trial(String name, String example, Expectation expected, Consumer<Settings> change)
            throws InterruptedException {
        if (!name.contains(only)) {
            return;
        }
        long startNs = System.nanoTime();
        CompareResult result = examples.run(example, change, null, false);
        long wallMs = (System.nanoTime() - startNs) / 1_000_000;
        TimeSpent time = result.time();
        double ownShare = 1 - (time.startupMs() + time.requestsMs() + time.scoringMs()) / (double) wallMs;
        rows.add(
                new Row(name, expected, expected.metBy(result) && ownShare < MOST_OWN_SHARE, wallMs, ownShare, result));
    }
}
