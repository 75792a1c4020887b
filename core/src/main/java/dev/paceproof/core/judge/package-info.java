/** The judge: a pure function from a trial's evidence to its next step and its result. */
@NullMarked
package dev.paceproof.core.judge;

import org.jspecify.annotations.NullMarked;
