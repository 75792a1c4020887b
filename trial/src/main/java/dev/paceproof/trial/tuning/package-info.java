/** The search behind tune: a model of the objective, one of what crashes, and the choice of the next combination. It is pure and seeded, and no verdict depends on it. */
@NullMarked
package dev.paceproof.trial.tuning;

import org.jspecify.annotations.NullMarked;
