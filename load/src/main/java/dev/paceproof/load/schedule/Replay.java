package dev.paceproof.load.schedule;

import java.util.function.DoubleSupplier;

/** A trace's own times, counted from its first row. */
final class Replay implements Schedule {
    private final DoubleSupplier timestampsMs;
    private final double speed;
    private double firstMs = Double.NaN;

    Replay(DoubleSupplier timestampsMs, double speed) {
        this.timestampsMs = timestampsMs;
        this.speed = speed;
    }

    @Override
    public long nextArrivalUs() {
        double atMs = timestampsMs.getAsDouble();
        if (Double.isNaN(firstMs)) {
            firstMs = atMs;
        }
        return Math.round((atMs - firstMs) * 1000 / speed);
    }
}
