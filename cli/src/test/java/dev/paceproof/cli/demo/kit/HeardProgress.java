package dev.paceproof.cli.demo.kit;

import dev.paceproof.engine.download.SetupProgress;
import java.util.ArrayList;
import java.util.List;

final class HeardProgress implements SetupProgress {
    final List<String> steps = new ArrayList<>();
    long lastDone;

    @Override
    public void step(String description) {
        steps.add(description);
    }

    @Override
    public void bytes(String what, long done, long total) {
        lastDone = done;
    }
}
