/** Splits the time of a request into queueing, prefill and decode, on both sides of a comparison. */
@NullMarked
package dev.paceproof.judge.stages;

import org.jspecify.annotations.NullMarked;
