package dev.paceproof.checks.suite;

/** A task that this server or this host gives no way to run or to grade. It is never a pass. */
final class CannotRun extends Exception {
    CannotRun(String why) {
        super(why);
    }
}
