package dev.paceproof.simulator;

import dev.paceproof.simulator.language.ToyModel;
import dev.paceproof.simulator.serving.Fault;
import dev.paceproof.simulator.serving.FaultPlan;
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
                    + " empty, stop-early, overstate, stall or ignore-sigterm.")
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
                flags.atLeast("--fault-min-tokens", minTokens, 0),
                Math.round(flags.within("--stall-ms", stallMs, 0, SpeedOptions.LONGEST_MS) * 1e6));
    }

    ToyModel model(Flags flags) {
        double size = switch (rounding.toLowerCase(Locale.ROOT)) {
            case "honest" -> 0.12;
            case "kv4" -> 0.39;
            case "q4" -> 1.28;
            default -> flags.number("--rounding", rounding, "a number, or honest, kv4 or q4");
        };
        return new ToyModel(flags.within("--rounding", size, 0, 100), roundingSeed);
    }
}
