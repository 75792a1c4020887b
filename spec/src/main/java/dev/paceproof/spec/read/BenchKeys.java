package dev.paceproof.spec.read;

import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.spec.input.Flag;
import dev.paceproof.spec.input.Key;
import dev.paceproof.spec.input.KeyGroup;
import dev.paceproof.spec.input.Type;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a bench's file. */
public final class BenchKeys {
    static final Type<Double> SLOTS = new Type.WholeNumber(1, Sweep.MAX_CONCURRENCY)
            .readBy(value -> (double) value.integer(1, Sweep.MAX_CONCURRENCY));
    static final Type<Double> RATE = new Type.Decimal(0.0001, Sweep.MAX_RATE_PER_S);

    public static final KeyGroup TOP = KeyGroup.top();

    public static final Key<String> NAME =
            TOP.add(Key.of("name", new Type.Text(), "The run's name in reports and in the list of runs.")
                    .byDefault("bench")
                    .flag("NAME"));
    public static final Key<URI> URL =
            TOP.add(Key.of("url", new Type.Text().readBy(ServerUrls::parse), "The server, with or without /v1.")
                    .flag("URL"));

    static {
        TOP.include(List.of(WorkloadKeys.SECTION.key()));
    }

    public static final KeyGroup CEILINGS = TOP.section("ceilings", "What a request must keep to count for goodput.");
    static final Key<Double> TTFT =
            CEILINGS.add(ceiling("ttft", "the time from a request's intended arrival to its first token"));
    static final Key<Double> TPOT = CEILINGS.add(ceiling("tpot", "its time per output token"));
    static final Key<Double> ITL = CEILINGS.add(ceiling("itl", "its slowest token"));
    static final Key<Double> E2E = CEILINGS.add(ceiling("e2e", "the time from its intended arrival to its end"));

    static final Key<Double> ATTAINMENT =
            TOP.add(Key.of("attainment", new Type.Share(1), "How many requests must keep the ceilings.")
                    .byDefault("99%")
                    .flag("PERCENT"));
    static final Key<Integer> ROUNDS = TOP.add(
            Key.of("rounds", new Type.WholeNumber(1, 1000), "Run each load this many times, with fresh prompts.")
                    .byDefault(1)
                    .flag("N"));

    static final KeyGroup SWEEP = TOP.section("sweep", "Several loads in one run.");
    static final Key<List<Double>> SWEEP_CONCURRENCY = SWEEP.add(
            Key.of("concurrency", Type.ListOf.commaSeparated(SLOTS), "Measure at each of these concurrencies.")
                    .details("At most " + Sweep.MAX_POINTS + ".")
                    .flag(Flag.of("--sweep-concurrency", "N[,N...]")));
    static final Key<List<Double>> SWEEP_RATE =
            SWEEP.add(Key.of("rate", Type.ListOf.commaSeparated(RATE), "Measure at each of these rates.")
                    .details("At most " + Sweep.MAX_POINTS + ".")
                    .flag(Flag.of("--sweep-rate", "X[,X...]")));

    static final Key<Sweep.Axis> SEARCH = TOP.add(
            Key.of("search", new Type.Choice<>(Sweep.Axis.class), "Find the highest load that keeps the ceilings.")
                    .flag("rate|concurrency"));

    public static final Key<Boolean> INSECURE =
            TOP.add(Key.of("insecure", new Type.YesOrNo(), "Do not check the server's certificate.")
                    .byDefault(false)
                    .flag(Flag.onOrOff("--insecure")));

    /** The keys whose flags are a bench's own. */
    public static final List<Key<?>> OWN =
            Stream.of(TOP, SWEEP).flatMap(group -> group.keys().stream()).toList();

    private BenchKeys() {}

    private static Key.Builder<Double> ceiling(String name, String what) {
        return Key.of(name, new Type.Latency(), "The ceiling on " + what + ".")
                .details("The flag is `--ceiling " + name + "=TIME`.");
    }
}
