package dev.paceproof.cli.options;

import dev.paceproof.spec.input.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the correctness checks. */
public final class CheckFlags {
    @Option(
            names = {"--suites", "--suite"},
            paramLabel = "NAME|FILE[,...]",
            description =
                    "protocol, quality, your own suite's file, or none. May be repeated. Default: both in check, none in compare.")
    List<String> suites = new ArrayList<>();

    @Option(
            names = "--canary-repeats",
            paramLabel = "N",
            description = "Before load, concurrently and after it, in each launch. Default: 2.")
    @Nullable
    String canaryRepeats;

    @Option(
            names = "--canary-concurrency",
            paramLabel = "N",
            description = "Canaries at once in the concurrent round; 1 leaves it out. Default: 4.")
    @Nullable
    String canaryConcurrency;

    @Option(
            names = "--sampling-prompts",
            paramLabel = "N",
            description = "Prompts asked at three temperatures; 0 leaves them out. Default: 30.")
    @Nullable
    String samplingPrompts;

    @Option(
            names = "--reasoning-tokens",
            paramLabel = "N",
            description = "Added to each task's length limit, for a model that thinks first.")
    @Nullable
    String reasoningTokens;

    @Option(
            names = "--context-tokens",
            paramLabel = "N",
            description = "The context length to test. Default: ask the server.")
    @Nullable
    String contextTokens;

    @Option(
            names = "--fidelity",
            paramLabel = "exact|numerical|lossy",
            description = "How far output may differ. Default: numerical.")
    @Nullable
    String fidelity;

    @Option(
            names = "--lossy-budget",
            paramLabel = "X",
            description = "The mean margin that lossy allows. Default: 0.4.")
    @Nullable
    String lossyBudget;

    public void applyTo(Settings settings) {
        BiConsumer<String, @Nullable String> set =
                (key, text) -> settings.override("checks." + key, "--" + key.replace('_', '-'), text);
        set.accept("suites", suites.isEmpty() ? null : String.join(",", suites));
        set.accept("canary_repeats", canaryRepeats);
        set.accept("canary_concurrency", canaryConcurrency);
        set.accept("sampling_prompts", samplingPrompts);
        set.accept("reasoning_tokens", reasoningTokens);
        set.accept("context_tokens", contextTokens);
        settings.override("policy.fidelity", "--fidelity", fidelity);
        settings.override("policy.lossy_budget", "--lossy-budget", lossyBudget);
    }
}
