/** The judge of a qualification, and the sections of its result. */
@NullMarked
package dev.paceproof.judge.qualification;

import org.jspecify.annotations.NullMarked;
