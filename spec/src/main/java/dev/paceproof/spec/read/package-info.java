/** Reads the file and the flags of each job into a resolved spec. */
@NullMarked
package dev.paceproof.spec.read;

import org.jspecify.annotations.NullMarked;
