/** Judges stored evidence under a policy that was chosen after the fact. */
@NullMarked
package dev.paceproof.judge.posthoc;

import org.jspecify.annotations.NullMarked;
