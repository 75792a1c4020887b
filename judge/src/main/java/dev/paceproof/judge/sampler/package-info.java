/** The test of whether two sides choose their tokens alike. Judge 2 rests on it, so it is frozen. */
@NullMarked
package dev.paceproof.judge.sampler;

import org.jspecify.annotations.NullMarked;
