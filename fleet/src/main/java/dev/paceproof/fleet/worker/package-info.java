/** A host's side of a fleet: it takes a spec and gives evidence. */
@NullMarked
package dev.paceproof.fleet.worker;

import org.jspecify.annotations.NullMarked;
