package dev.paceproof.simulator;

import dev.paceproof.simulator.serving.Pace;
import java.util.SplittableRandom;
import picocli.CommandLine.Option;

/** The flags that plant a speed. */
final class SpeedOptions {
    static final double LONGEST_MS = 86_400_000;

    @Option(names = "--ttft-ms", paramLabel = "MS", description = "Time to the first token (default: 20).")
    private double ttftMs = 20;

    @Option(
            names = "--prefill-us-per-token",
            paramLabel = "US",
            description = "Added to that for each prompt token that is not cached (default: 0).")
    private double prefillUsPerToken;

    @Option(names = "--token-ms", paramLabel = "MS", description = "Time for each later token (default: 2).")
    private double tokenMs = 2;

    @Option(names = "--speedup", paramLabel = "X", description = "Divides those three times (default: 1).")
    private double speedup = 1;

    @Option(names = "--tokens-per-chunk", paramLabel = "N", description = "Tokens in each event (default: 1).")
    private int tokensPerChunk = 1;

    @Option(
            names = "--launch-noise",
            paramLabel = "SHARE",
            description = "Spread of a log-normal factor on the times, drawn once a launch, such as 2%%.")
    private String launchNoise = "0";

    @Option(
            names = "--slow-launches",
            paramLabel = "SHARE:FACTOR",
            description = "That share of launches takes FACTOR times as long, such as 30%%:2.3.")
    private String slowLaunches = "0:1";

    @Option(
            names = "--token-ids-ms",
            paramLabel = "MS",
            description = "Added for each token whose id or log-probability is asked for (default: 0).")
    private double detailMs;

    @Option(
            names = "--cache-salt-ms",
            paramLabel = "MS",
            description = "Added for a request with a cache salt (default: 0).")
    private double saltMs;

    /** Draws what this launch's times are multiplied by. */
    double drawTimeFactor(Flags flags, long seed) {
        String[] slow = slowLaunches.split(":", -1);
        String expected = "SHARE:FACTOR, such as 30%:2.3";
        if (slow.length != 2) {
            throw flags.bad("--slow-launches", expected, slowLaunches);
        }
        double slowShare = flags.share("--slow-launches", slow[0]);
        double slowFactor = flags.within("--slow-launches", flags.number("--slow-launches", slow[1], expected), 1, 1e3);
        var random = new SplittableRandom(seed);
        double mode = random.nextDouble() < slowShare ? slowFactor : 1;
        double noise = Math.exp(flags.share("--launch-noise", launchNoise) * random.nextGaussian());
        return mode * noise / flags.within("--speedup", speedup, 1e-3, 1e6);
    }

    Pace pace(Flags flags, double timeFactor) {
        return new Pace(
                flags.within("--ttft-ms", ttftMs, 0, LONGEST_MS) * 1e6 * timeFactor,
                flags.within("--prefill-us-per-token", prefillUsPerToken, 0, LONGEST_MS) * 1e3 * timeFactor,
                flags.within("--token-ms", tokenMs, 0, LONGEST_MS) * 1e6 * timeFactor,
                flags.atLeast("--tokens-per-chunk", tokensPerChunk, 1),
                flags.within("--token-ids-ms", detailMs, 0, LONGEST_MS) * 1e6,
                flags.within("--cache-salt-ms", saltMs, 0, LONGEST_MS) * 1e6);
    }
}
