package dev.paceproof.simulator;

import dev.paceproof.simulator.language.Language;
import dev.paceproof.simulator.language.ToyModel;
import dev.paceproof.simulator.serving.Fault;
import dev.paceproof.simulator.serving.FaultPlan;
import dev.paceproof.simulator.serving.Speculation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that plant faults and numerical noise. */
final class FaultOptions {
    @Option(
            names = "--fault",
            paramLabel = "KIND",
            description = "Repeatable: never-start, exit-at-start, crash, hang, error, stream-error, garbage, loop,"
                    + " empty, stop-early, overstate, pad-empty, pad-filler, cut-prompt, hide-cut-prompt, quantize,"
                    + " forge-logprobs, remember, replay, drop, early-chunk, greedy, fixed-temperature,"
                    + " garbage-after-reasoning, wrong-context, quantize-cache, split-characters, json-ends-early,"
                    + " empty-arguments, overrun-stop, ignore-top-p, ignore-top-k, ignore-min-p, ignore-penalties,"
                    + " hidden-top-k, scale-temperature, lenient-drafts, unseen-drafts, stall or ignore-sigterm.")
    private List<String> kinds = new ArrayList<>();

    @Option(
            names = "--fault-after",
            paramLabel = "N",
            description = "Spare the first N generation requests (default: 0).")
    private int after;

    @Option(names = "--fault-every", paramLabel = "N", description = "Hit only every Nth request (default: 1).")
    private int every = 1;

    @Option(
            names = "--fault-min-tokens",
            paramLabel = "N",
            description = "Hit only requests that ask for at least N tokens.")
    private int minTokens;

    @Option(names = "--fault-share", paramLabel = "SHARE", description = "Hit only this share of requests, at random.")
    private String share = "1";

    @Option(names = "--fault-min-prompt", paramLabel = "N", description = "Hit only prompts of at least N tokens.")
    private int minPrompt;

    @Option(
            names = "--fault-min-running",
            paramLabel = "N",
            description = "Hit a request only when it makes N in progress.")
    private int minRunning;

    @Option(names = "--fault-fixed-length", description = "Hit only requests with ignore_eos, as timed ones are.")
    private boolean fixedLength;

    @Option(
            names = "--fault-from-token",
            paramLabel = "N",
            description = "Spare each answer's first N tokens from the faults that change tokens.")
    private int fromToken;

    @Option(
            names = "--fault-cached",
            paramLabel = "HIT",
            description = "Hit only requests that hit the prefix cache: any, or those whose prefix is extended.")
    private String cached = "regardless";

    @Option(
            names = "--fault-length-ratio",
            paramLabel = "X",
            description = "Hit a request only beside a prompt X times longer or shorter.")
    private double lengthRatio = 1;

    @Option(names = "--fault-top-k", paramLabel = "N", description = "The hidden top_k (default: 5).")
    private int hiddenTopK = 5;

    @Option(
            names = "--fault-temperature-scale",
            paramLabel = "X",
            description = "What scale-temperature multiplies by (default: 6/7, so 0.7 becomes 0.6).")
    private double temperatureScale = 6.0 / 7;

    @Option(
            names = "--fault-strength",
            paramLabel = "SHARE",
            description = "How readily lenient-drafts and unseen-drafts accept, up to 1 (default: 0.2).")
    private String strength = "0.2";

    @Option(
            names = "--ignore-field",
            paramLabel = "NAME",
            description = "Repeatable: disregard this field of a request, such as stop.")
    List<String> ignoredFields = new ArrayList<>();

    @Option(names = "--speculate", paramLabel = "N", description = "Decode speculatively, up to N tokens a step.")
    private int speculate = 1;

    @Option(
            names = "--spec-synth-len",
            paramLabel = "N",
            description = "Fake speculation: accept drafts unchecked, N tokens a step.")
    private int synthetic = 1;

    @Option(names = "--batch-rounding", description = "Give each request its own rounding noise, as a batch does.")
    boolean batchRounding;

    @Option(names = "--stall-ms", paramLabel = "MS", description = "Length of a stall (default: 1000).")
    private double stallMs = 1_000;

    @Option(
            names = "--rounding",
            paramLabel = "X",
            description = "Noise on the logits: a standard deviation, or honest, kv4 or q4 (default: 0).")
    private String rounding = "0";

    @Option(names = "--rounding-seed", paramLabel = "N", description = "Which noise it is (default: 0).")
    private long roundingSeed;

    FaultPlan plan(Flags flags, Language language, boolean prefixCache) {
        var faults = new HashSet<Fault>();
        for (String kind : kinds) {
            Fault fault = flags.oneOf("--fault", kind, Fault.values());
            flags.needs("--fault " + fault, fault.needsRealisticModel(), "--realistic", language.realistic());
            flags.needs("--fault " + fault, fault == Fault.GARBAGE_AFTER_REASONING, "--think", language.thinks());
            faults.add(fault);
        }
        FaultPlan.Cached hit = flags.oneOf("--fault-cached", cached, FaultPlan.Cached.values());
        flags.needs("--fault-cached", hit != FaultPlan.Cached.REGARDLESS, "--prefix-cache", prefixCache);
        return new FaultPlan(
                Set.copyOf(faults),
                flags.atLeast("--fault-after", after, 0),
                flags.atLeast("--fault-every", every, 1),
                flags.share("--fault-share", share),
                flags.atLeast("--fault-min-tokens", minTokens, 0),
                flags.atLeast("--fault-min-prompt", minPrompt, 0),
                flags.atLeast("--fault-min-running", minRunning, 0),
                flags.within("--fault-length-ratio", lengthRatio, 1, 1e6),
                hit,
                fixedLength,
                flags.atLeast("--fault-from-token", fromToken, 0),
                Math.round(flags.within("--stall-ms", stallMs, 0, SpeedOptions.LONGEST_MS) * 1e6),
                new FaultPlan.Sizes(
                        flags.atLeast("--fault-top-k", hiddenTopK, 1),
                        flags.within("--fault-temperature-scale", temperatureScale, 0, 100),
                        flags.share("--fault-strength", strength)));
    }

    Speculation speculation(Flags flags) {
        return new Speculation(
                Math.max(flags.atLeast("--speculate", speculate, 1), flags.atLeast("--spec-synth-len", synthetic, 1)),
                synthetic > 1);
    }

    ToyModel model(Flags flags) {
        double size = switch (rounding.toLowerCase(Locale.ROOT)) {
            case "honest" -> 0.12;
            case "kv4" -> ToyModel.KV4_ROUNDING;
            case "q4" -> ToyModel.Q4_ROUNDING;
            default -> flags.number("--rounding", rounding, "a number, or honest, kv4 or q4");
        };
        return new ToyModel(flags.within("--rounding", size, 0, 100), roundingSeed);
    }
}
