/** Reading what users write: files as they are really saved, units, and errors that name the mend. */
@NullMarked
package dev.paceproof.spec.input;

import org.jspecify.annotations.NullMarked;
