package dev.paceproof.cli.calibrate.simulated;

import java.util.Random;
import java.util.function.DoubleSupplier;

/** Ways in which one launch's time differs from the next. Each gives the logarithm of a launch's time. */
public enum Noise {
    NORMAL("normal, 2%"),
    HEAVY_TAILED("heavy-tailed: 2% times Student's t with 2 degrees of freedom"),
    DRIFTING("drifting: 2%, on a host that slows by 1% a launch and wanders by 1% more"),
    RANDOM_WALK("a random walk: 2%, on a host that wanders by 2% a launch"),
    TWO_SPEEDS("two speeds: 2%, and half the launches take 2.3 times as long"),
    STALLING("stalling: 2%, and one launch in ten stalls for half its time on average");

    private static final double SCATTER = 0.02;

    private final String description;

    Noise(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** The launches of one trial, in the order that they run, whichever side they belong to. */
    DoubleSupplier launches(Random random) {
        DoubleSupplier scatter = () -> SCATTER * random.nextGaussian();
        double[] drift = {0};
        return switch (this) {
            case NORMAL -> scatter;
            case HEAVY_TAILED -> () -> scatter.getAsDouble() / Math.sqrt(exponential(random));
            case DRIFTING ->
                () -> {
                    drift[0] += 0.01 + 0.01 * random.nextGaussian();
                    return drift[0] + scatter.getAsDouble();
                };
            case RANDOM_WALK ->
                () -> {
                    drift[0] += scatter.getAsDouble();
                    return drift[0] + scatter.getAsDouble();
                };
            case TWO_SPEEDS -> () -> scatter.getAsDouble() + (random.nextBoolean() ? Math.log(2.3) : 0);
            case STALLING ->
                () -> scatter.getAsDouble() + (random.nextInt(10) == 0 ? Math.log1p(exponential(random) / 2) : 0);
        };
    }

    private static double exponential(Random random) {
        return -Math.log(1 - random.nextDouble());
    }
}
