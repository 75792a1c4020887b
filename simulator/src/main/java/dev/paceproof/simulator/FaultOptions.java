package dev.paceproof.simulator;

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
            description =
                    "Repeatable: never-start, exit-at-start, crash, hang, error, stream-error, garbage, loop,"
                            + " empty, stop-early, overstate, pad-empty, pad-filler, cut-prompt, hide-cut-prompt, quantize,"
                            + " forge-logprobs, remember, replay, drop, early-chunk, greedy, fixed-temperature, stall or ignore-sigterm.")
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
            description = "Spare each answer's first N tokens from garbage, loop and quantize.")
    private int fromToken;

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

    FaultPlan plan(Flags flags) {
        var faults = new HashSet<Fault>();
        for (String kind : kinds) {
            faults.add(flags.oneOf("--fault", kind, Fault.values()));
        }
        return new FaultPlan(
                Set.copyOf(faults),
                flags.atLeast("--fault-after", after, 0),
                flags.atLeast("--fault-every", every, 1),
                flags.share("--fault-share", share),
                flags.atLeast("--fault-min-tokens", minTokens, 0),
                flags.atLeast("--fault-min-prompt", minPrompt, 0),
                flags.atLeast("--fault-min-running", minRunning, 0),
                fixedLength,
                flags.atLeast("--fault-from-token", fromToken, 0),
                Math.round(flags.within("--stall-ms", stallMs, 0, SpeedOptions.LONGEST_MS) * 1e6));
    }

    Speculation speculation(Flags flags) {
        return new Speculation(
                Math.max(flags.atLeast("--speculate", speculate, 1), flags.atLeast("--spec-synth-len", synthetic, 1)),
                synthetic > 1);
    }

    ToyModel model(Flags flags) {
        double size = switch (rounding.toLowerCase(Locale.ROOT)) {
            case "honest" -> 0.12;
            case "kv4" -> 0.39;
            case "q4" -> ToyModel.Q4_ROUNDING;
            default -> flags.number("--rounding", rounding, "a number, or honest, kv4 or q4");
        };
        return new ToyModel(flags.within("--rounding", size, 0, 100), roundingSeed);
    }
}
