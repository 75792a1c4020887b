/** Measuring one server: what to run, the evidence, and the figures that follow from it. */
@NullMarked
package dev.paceproof.judge.bench;

import org.jspecify.annotations.NullMarked;
