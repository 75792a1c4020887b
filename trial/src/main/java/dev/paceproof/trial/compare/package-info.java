/** A comparison: planning its blocks, launching its sides, and recording what they do. */
@NullMarked
package dev.paceproof.trial.compare;

import org.jspecify.annotations.NullMarked;
