package dev.paceproof.load.schedule;

import dev.paceproof.evidence.spec.Traffic;

/** Stretches a steady schedule's gaps, so that its rate moves from request to request until it is {@code factor} times itself. */
final class SteppedRamp implements Schedule {
    private final Schedule steady;
    private final Traffic.RampShape shape;
    private final double factor;
    private final int arrivals;
    private int made;
    private long steadyUs;
    private double atUs;

    SteppedRamp(Schedule steady, Traffic.RampShape shape, double factor, int arrivals) {
        this.steady = steady;
        this.shape = shape;
        this.factor = factor;
        this.arrivals = arrivals;
    }

    @Override
    public long nextArrivalUs() {
        double progress = Math.min(1, (double) made++ / Math.max(1, arrivals - 1));
        long nextUs = steady.nextArrivalUs();
        atUs += (nextUs - steadyUs)
                / switch (shape) {
                    case LINEAR -> 1 + (factor - 1) * progress;
                    case EXPONENTIAL -> Math.pow(factor, progress);
                };
        steadyUs = nextUs;
        return Math.round(atUs);
    }
}
