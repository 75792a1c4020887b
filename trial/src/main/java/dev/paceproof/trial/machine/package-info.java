/** All that a trial asks of the machine that it runs on, so that its logic can be tested with no process and no waiting. */
@NullMarked
package dev.paceproof.trial.machine;

import org.jspecify.annotations.NullMarked;
