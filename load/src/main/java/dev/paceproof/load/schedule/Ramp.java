package dev.paceproof.load.schedule;

/** Bends a steady schedule's time so that its rate changes evenly to {@code factor} times itself, and then stays. */
record Ramp(Schedule steady, double factor, double lengthUs) implements Schedule {
    @Override
    public long nextArrivalUs() {
        double steadyUs = (double) steady.nextArrivalUs();
        double steadyLengthUs = lengthUs * (1 + factor) / 2;
        if (steadyUs >= steadyLengthUs) {
            return Math.round(lengthUs + (steadyUs - steadyLengthUs) / factor);
        }
        // Solves t + (factor - 1) t² / (2 length) = steady time, in the form that also holds for a factor of 1.
        return Math.round(2 * steadyUs / (1 + Math.sqrt(1 + 2 * (factor - 1) * steadyUs / lengthUs)));
    }
}
