/** The seeds that derive from the one that a run records. */
@NullMarked
package dev.paceproof.evidence.seeds;

import org.jspecify.annotations.NullMarked;
