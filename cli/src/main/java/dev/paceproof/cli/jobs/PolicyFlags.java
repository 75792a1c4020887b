package dev.paceproof.cli.jobs;

import dev.paceproof.spec.input.Settings;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a trial is decided. */
final class PolicyFlags {
    @Option(names = "--min-gain", paramLabel = "PERCENT", description = "The smallest gain that counts. Default: 1%%.")
    @Nullable
    String minGain;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "A slowdown that does not matter. Default: 5%%.")
    @Nullable
    String tolerance;

    @Option(names = "--require", paramLabel = "faster|not-slower", description = "What exits 0. Default: faster.")
    @Nullable
    String require;

    @Option(names = "--min-pairs", paramLabel = "N", description = "Pairs before the first decision. Default: 6.")
    @Nullable
    String minPairs;

    @Option(names = "--max-pairs", paramLabel = "N", description = "The budget of pairs. Default: 20.")
    @Nullable
    String maxPairs;

    @Option(names = "--max-time", paramLabel = "TIME", description = "The budget of time, such as 2h.")
    @Nullable
    String maxTime;

    @Option(names = "--min-scored-answers", paramLabel = "N", description = "Answers that a pass needs. Default: 90.")
    @Nullable
    String minScoredAnswers;

    @Option(
            names = "--primary-metric",
            paramLabel = "NAME",
            description =
                    "duration_s, e2e_from_schedule_ms, e2e_ms, ttft_ms, tpot_ms, weighted_tiers or median_request.")
    @Nullable
    String primaryMetric;

    @Option(
            names = "--riders",
            paramLabel = "N",
            description = "Timed requests of each launch that end in a canary. Default: 2.")
    @Nullable
    String riders;

    void applyTo(Settings settings) {
        BiConsumer<String, @Nullable String> set =
                (key, text) -> settings.override("policy." + key, "--" + key.replace('_', '-'), text);
        set.accept("min_gain", minGain);
        set.accept("tolerance", tolerance);
        set.accept("require", require);
        set.accept("min_pairs", minPairs);
        set.accept("max_pairs", maxPairs);
        set.accept("max_time", maxTime);

        set.accept("min_scored_answers", minScoredAnswers);
        set.accept("primary_metric", primaryMetric);
        settings.override("checks.riders", "--riders", riders);
    }
}
