package dev.paceproof.load.schedule;

/** Evenly spaced arrivals. Each is computed from its number, so rounding never adds up. */
final class ConstantRate implements Schedule {
    private final double gapUs;
    private long arrivals;

    ConstantRate(double ratePerS) {
        gapUs = 1e6 / ratePerS;
    }

    @Override
    public long nextArrivalUs() {
        return Math.round(arrivals++ * gapUs);
    }
}
