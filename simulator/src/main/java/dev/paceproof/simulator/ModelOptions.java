package dev.paceproof.simulator;

import dev.paceproof.simulator.dialects.Dialect;
import dev.paceproof.simulator.language.Cuts;
import dev.paceproof.simulator.language.Language;
import dev.paceproof.simulator.serving.Deployment;
import dev.paceproof.simulator.serving.Penalties;
import dev.paceproof.simulator.serving.Sampling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the model, and how it is deployed. */
final class ModelOptions {
    private static final List<String> SAMPLING_FIELDS =
            List.of("top_k", "top_p", "min_p", "repetition_penalty", "presence_penalty", "frequency_penalty");

    @Option(
            names = "--realistic",
            description = "Serve a model with a long tail, a full sampler, other scripts and streamed tool calls.")
    private boolean realistic;

    @Option(names = "--think", paramLabel = "N", description = "Think for N tokens first. Implies --realistic.")
    private int thinkingTokens;

    @Option(names = "--think-tags", description = "Leave the reasoning and its marks in the content.")
    private boolean tags;

    @Option(names = "--think-opened", description = "End the chat template in the opening mark.")
    private boolean opened;

    @Option(names = "--think-always", description = "Think even when a request switches that off.")
    private boolean always;

    @Option(
            names = "--default-sampling",
            paramLabel = "FIELD=X",
            description = "Repeatable: the model's default for a sampling field, such as repetition_penalty=1.05.")
    private List<String> samplingDefaults = new ArrayList<>();

    @Option(names = "--moe-noise", description = "Round as a mixture of experts does, anew for each request.")
    boolean expertNoise;

    @Option(names = "--kv-pool-tokens", paramLabel = "N", description = "SGLang's KV pool (default: the context).")
    private @Nullable Integer kvPoolTokens;

    @Option(
            names = "--kv-cache-type",
            paramLabel = "NAME",
            description = "The KV cache type that the server shows (default: auto).")
    private String kvCacheType = "auto";

    @Option(names = "--max-logprobs", paramLabel = "N", description = "Give at most N alternatives for a token.")
    private int mostLogprobs = Integer.MAX_VALUE;

    @Option(names = "--no-token-grammar", description = "Refuse llama.cpp grammars that name token ids.")
    private boolean noTokenGrammar;

    @Option(names = "--hide-identity", description = "Serve no version route, and no owned_by.")
    private boolean anonymous;

    Language language(Flags flags) {
        var language = new Language(realistic || thinkingTokens > 0, flags.atLeast("--think", thinkingTokens, 0));
        flags.needs("--think-tags", tags, "--think", language.thinks());
        flags.needs("--think-opened", opened, "--think", language.thinks());
        flags.needs("--think-always", always, "--think", language.thinks());
        flags.needs("--default-sampling", !samplingDefaults.isEmpty(), "--realistic", language.realistic());
        flags.needs("--kv-pool-tokens", kvPoolTokens != null, "--realistic", language.realistic());
        flags.needs("--kv-cache-type", !kvCacheType.equals("auto"), "--realistic", language.realistic());
        return language;
    }

    Deployment deployment(Flags flags, Dialect dialect, int contextTokens) {
        flags.needs("--kv-pool-tokens", kvPoolTokens != null, "--dialect sglang", dialect == Dialect.SGLANG);
        if (!kvCacheType.matches("\\w{1,40}")) {
            throw flags.bad("--kv-cache-type", "a name of letters, digits and underscores, such as fp8", kvCacheType);
        }
        return new Deployment(
                new Deployment.Reasoning(!tags, opened, !always),
                samplingDefaults(flags),
                kvPoolTokens == null ? contextTokens : flags.atLeast("--kv-pool-tokens", kvPoolTokens, 8),
                kvCacheType,
                flags.atLeast("--max-logprobs", mostLogprobs, 0),
                !noTokenGrammar,
                anonymous);
    }

    private Sampling samplingDefaults(Flags flags) {
        String flag = "--default-sampling";
        var values = new HashMap<String, Double>();
        for (String setting : samplingDefaults) {
            String[] sides = setting.split("=", 2);
            if (sides.length < 2 || !SAMPLING_FIELDS.contains(sides[0])) {
                throw flags.bad(flag, "FIELD=X, where FIELD is one of " + String.join(", ", SAMPLING_FIELDS), setting);
            }
            values.put(sides[0], flags.number(flag, sides[1], "a number after its field"));
        }
        return new Sampling(
                1,
                new Cuts(
                        (int) flags.within(flag, values.getOrDefault("top_k", 0.0), 0, 1_000_000),
                        flags.within(flag, values.getOrDefault("top_p", 1.0), 0, 1),
                        flags.within(flag, values.getOrDefault("min_p", 0.0), 0, 1),
                        false),
                new Penalties(
                        flags.within(flag, values.getOrDefault("repetition_penalty", 1.0), 0.01, 100),
                        flags.within(flag, values.getOrDefault("presence_penalty", 0.0), -2, 2),
                        flags.within(flag, values.getOrDefault("frequency_penalty", 0.0), -2, 2)));
    }
}
