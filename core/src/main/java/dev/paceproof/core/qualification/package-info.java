/** The judge of a qualification, and the sections of its result. */
@NullMarked
package dev.paceproof.core.qualification;

import org.jspecify.annotations.NullMarked;
