package dev.paceproof.trial.launch;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.evidence.spec.Slicing;
import dev.paceproof.load.run.Slicer;
import java.util.Optional;

/** Waits for the turn of each slice of the timed load, and has the host watched during the slice alone. */
record TimedSlices(Turns turns, Engine engine) implements Slicer {
    @Override
    public Optional<Slicing> slicing() {
        return turns.slicing();
    }

    @Override
    public void before(int slice) throws InterruptedException {
        turns.awaitSlice(slice, engine);
        engine.beginTimed();
    }

    @Override
    public void after(int slice) {
        engine.endTimed();
    }
}
