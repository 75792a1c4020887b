/** The parts of a qualification's result. */
@NullMarked
package dev.paceproof.judge.result.qualification;

import org.jspecify.annotations.NullMarked;
