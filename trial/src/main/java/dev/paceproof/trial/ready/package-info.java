/** Waiting until an engine really generates. */
@NullMarked
package dev.paceproof.trial.ready;

import org.jspecify.annotations.NullMarked;
