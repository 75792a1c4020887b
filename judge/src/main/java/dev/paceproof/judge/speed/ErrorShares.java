package dev.paceproof.judge.speed;

/**
 * Divides an error rate among variants that get their pairs one after another, when it is not known how many will. The
 * k-th gets 1 / (k(k + 1)) of it: a half, a sixth, a twelfth. However many there are, that is less than the whole.
 */
public final class ErrorShares {
    /** The divisor of the first of several. */
    static final int OF_THE_FIRST = divisor(1);

    private ErrorShares() {}

    /** What the error rate is divided by. Places count from 1. */
    public static int divisor(int place) {
        return place * (place + 1);
    }
}
