/** Runs the correctness checks on one server. */
@NullMarked
package dev.paceproof.trial.check;

import org.jspecify.annotations.NullMarked;
