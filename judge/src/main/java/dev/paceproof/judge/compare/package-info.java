/** The judge: a pure function from a trial's evidence to its next step and its result. */
@NullMarked
package dev.paceproof.judge.compare;

import org.jspecify.annotations.NullMarked;
