package dev.paceproof.load.run;

import dev.paceproof.evidence.spec.Slicing;
import java.util.Optional;

/** Cuts a phase into slices. Between two, nothing is in flight, no connection is open, and the phase's clock stands still. */
public interface Slicer {
    /** Leaves the phase in one piece. */
    Slicer NONE = new Slicer() {};

    /** Nothing for a phase that shares its time with no other, whose one slice is not recorded as such. */
    default Optional<Slicing> slicing() {
        return Optional.empty();
    }

    /** May wait for as long as it likes. Slices count from 0. */
    default void before(int slice) throws InterruptedException {}

    default void after(int slice) {}

    /** The same, and it tells the listener whenever a slice has got its turn. */
    default Slicer announcing(Runnable listener) {
        Slicer inner = this;
        return new Slicer() {
            @Override
            public Optional<Slicing> slicing() {
                return inner.slicing();
            }

            @Override
            public void before(int slice) throws InterruptedException {
                inner.before(slice);
                listener.run();
            }

            @Override
            public void after(int slice) {
                inner.after(slice);
            }
        };
    }
}
