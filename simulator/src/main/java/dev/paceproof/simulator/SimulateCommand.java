package dev.paceproof.simulator;

import dev.paceproof.simulator.dialects.Dialect;
import dev.paceproof.simulator.language.Language;
import dev.paceproof.simulator.serving.Fault;
import dev.paceproof.simulator.serving.Pace;
import dev.paceproof.simulator.serving.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the simulator as a process of its own, until that is ended. */
@Command(
        name = "simulate",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Serves a toy language model through OpenAI's API, with planted speeds and faults.",
        footer = {"", "Example:", "  paceproof simulate --port 8000 --speedup 1.2 --launch-noise 2%%"})
public final class SimulateCommand implements Callable<Integer> {
    private static final int ENGINE_FAILED = 1;
    private static final int CANNOT_LISTEN = 2;

    @Spec
    private CommandSpec spec;

    @Option(names = "--port", paramLabel = "N", description = "Port to listen on; 0 takes a free one (default: 8000).")
    private int port = 8000;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Address to listen on (default: 127.0.0.1).")
    private String host = "127.0.0.1";

    @Option(
            names = "--dialect",
            paramLabel = "ENGINE",
            description = "Whose routes to serve: vllm (default), llama.cpp, sglang, ollama or openai.")
    private String dialect = "vllm";

    @Option(names = "--api-key", paramLabel = "KEY", description = "Demand this bearer token, except for health.")
    private @Nullable String apiKey;

    @Option(names = "--context-tokens", paramLabel = "N", description = "Context limit (default: 262144).")
    private int contextTokens = 262_144;

    @Option(names = "--slots", paramLabel = "N", description = "Requests served at once (default: no limit).")
    private int slots = Integer.MAX_VALUE;

    @Option(names = "--prefix-cache", description = "Skip prefill for repeated prefixes.")
    private boolean prefixCache;

    @Option(names = "--start-delay-ms", paramLabel = "MS", description = "Answer 503 for this long (default: 0).")
    private double startDelayMs;

    @Option(names = "--hold-memory-mb", paramLabel = "N", description = "Keep this many MiB resident.")
    private int holdMemoryMb;

    @Option(names = "--seed", paramLabel = "N", description = "Seed of the launch's draws (default: random).")
    private long seed = new SplittableRandom().nextLong();

    @Mixin
    private ModelOptions model;

    @Mixin
    private SpeedOptions speed;

    @Mixin
    private FaultOptions faults;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        // Tests launch this hundreds of times; picocli need not load converters for types that no flag has.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*,java.nio.*");
        System.exit(new CommandLine(new SimulateCommand())
                .setOverwrittenOptionsAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        Launch launch = launch();
        PrintWriter log = spec.commandLine().getErr();
        log.println(describe(launch));
        if (launch.has(Fault.EXIT_AT_START)) {
            log.println("ERROR failed to load the model: out of device memory (simulated fault: exit-at-start)");
            return ENGINE_FAILED;
        }
        if (launch.has(Fault.IGNORE_SIGTERM)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> refuseToEnd(log)));
        }
        try (var simulator = new Simulator(launch, Optional.of(() -> crash(log)))) {
            if (!launch.has(Fault.IGNORE_SIGTERM)) {
                // A JVM that ends while a thread sits in a selector waits 300 ms for it, at every launch.
                Runtime.getRuntime().addShutdownHook(new Thread(simulator::close));
            }
            log.println("INFO listening on " + simulator.url());
            Thread.sleep(Long.MAX_VALUE);
            return 0;
        } catch (IOException e) {
            log.println("Cannot listen on " + host + " port " + port + ": " + e.getMessage()
                    + ". Choose another --port or --host.");
            return CANNOT_LISTEN;
        }
    }

    Launch launch() {
        var flags = new Flags(spec.commandLine());
        var address = new InetSocketAddress(host, (int) flags.within("--port", port, 0, 65_535));
        if (address.isUnresolved()) {
            throw flags.bad("--host", "an address of this machine", host);
        }
        double timeFactor = speed.drawTimeFactor(flags, seed);
        Dialect engine = flags.oneOf("--dialect", dialect, Dialect.values());
        Language language = model.language(flags);
        var settings = new Settings(
                language,
                faults.model(flags),
                model.expertNoise,
                model.deployment(flags, engine, contextTokens),
                speed.pace(flags, timeFactor),
                faults.plan(flags, language, prefixCache),
                faults.speculation(flags),
                faults.batchRounding,
                Set.copyOf(faults.ignoredFields),
                flags.atLeast("--context-tokens", contextTokens, 2),
                flags.atLeast("--slots", slots, 1),
                prefixCache,
                seed);
        return new Launch(
                address,
                engine,
                settings,
                timeFactor,
                apiKey,
                Math.round(flags.within("--start-delay-ms", startDelayMs, 0, SpeedOptions.LONGEST_MS) * 1e6),
                (int) flags.within("--hold-memory-mb", holdMemoryMb, 0, 65_536));
    }

    private String describe(Launch launch) {
        var line = new StringBuilder("INFO paceproof simulator, arguments:");
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptionsSet()) {
            for (String value : option.originalStringValues()) {
                line.append(' ').append(option.longestName()).append('=');
                line.append(option.longestName().equals("--api-key") ? "***" : value);
            }
        }
        Pace pace = launch.settings().pace();
        return line.append("; drawn: seed=")
                .append(seed)
                .append(" time_factor=")
                .append((float) launch.timeFactor())
                .append(" ttft_ms=")
                .append((float) (pace.firstTokenNanos() / 1e6))
                .append(" token_ms=")
                .append((float) (pace.tokenNanos() / 1e6))
                .toString();
    }

    private static void crash(PrintWriter log) {
        log.println("ERROR an illegal memory access was encountered (simulated fault: crash)");
        log.flush();
        Runtime.getRuntime().halt(ENGINE_FAILED);
    }

    /** The JVM goes on serving for as long as a shutdown hook runs. */
    private static void refuseToEnd(PrintWriter log) {
        log.println("WARN ignoring the signal to end (simulated fault: ignore-sigterm)");
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
