package dev.paceproof.trial.launch;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.evidence.spec.Slicing;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One launch's share of the machine. Each {@code await} returns when the launch may take that step. While another side has its
 * turn, the engine is paused.
 */
public interface Turns {
    /** For a launch that has the machine to itself. */
    Turns ALONE = new Turns() {};

    /** The other side has ended the block, so this launch's further steps would count for nothing. */
    final class CalledOff extends RuntimeException {
        CalledOff() {
            super(null, null, false, false);
        }
    }

    /** How the timed load is cut. Nothing for a launch that is alone. */
    default Optional<Slicing> slicing() {
        return Optional.empty();
    }

    default void awaitWarmup(Engine engine) throws InterruptedException {}

    default void awaitSlice(int slice, Engine engine) throws InterruptedException {}

    /** What follows the timed load. */
    default void awaitChecks(Engine engine) throws InterruptedException {}

    /** Scoring comes last, when the other side has given all its answers. */
    default void awaitScoring(Engine engine) throws InterruptedException {}

    /** The CPU time that the engine has used while it was paused, if that is more than stopping explains. */
    default OptionalLong cpuMsOutOfTurn() {
        return OptionalLong.empty();
    }

    /** Called when the engine has failed. Throws an {@link InputException} if the cause is that the sides do not fit together. */
    default void throwIfCrowdedOut(Engine engine) {}
}
