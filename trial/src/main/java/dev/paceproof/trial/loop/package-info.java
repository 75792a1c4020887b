/** Runs the blocks of any job, within its time budget. */
@NullMarked
package dev.paceproof.trial.loop;

import org.jspecify.annotations.NullMarked;
