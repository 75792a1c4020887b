/** Takes one side through one launch, and records all that it does. */
@NullMarked
package dev.paceproof.trial.launch;

import org.jspecify.annotations.NullMarked;
