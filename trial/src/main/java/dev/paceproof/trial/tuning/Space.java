package dev.paceproof.trial.tuning;

import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The shape of a tuning's factors. */
public record Space(List<Factor> factors) {
    /** A factor is ordered when its levels after the first are numbers, rising. */
    public record Factor(int levels, boolean ordered) {}

    public Point baseline() {
        return new Point(Collections.nCopies(factors.size(), 0));
    }

    Point random(Random random) {
        return new Point(
                factors.stream().map(factor -> random.nextInt(factor.levels())).toList());
    }

    int size() {
        return factors.size();
    }
}
