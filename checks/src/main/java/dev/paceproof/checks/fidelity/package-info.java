/** Scoring answers on the baseline. The judge draws the conclusions. */
@NullMarked
package dev.paceproof.checks.fidelity;

import org.jspecify.annotations.NullMarked;
