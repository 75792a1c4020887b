package dev.paceproof.trial.tuning;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A level of each factor. Level 0 leaves the baseline as it is. */
public record Point(List<Integer> levels) {
    public int level(int factor) {
        return levels.get(factor);
    }

    public Point with(int factor, int level) {
        List<Integer> changed = new ArrayList<>(levels);
        changed.set(factor, level);
        return new Point(changed);
    }

    /** How many flags it sets. */
    public int changes() {
        return levels.size() - Collections.frequency(levels, 0);
    }
}
