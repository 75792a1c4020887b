/** Asks the same open questions at several temperatures. */
@NullMarked
package dev.paceproof.checks.sampling;

import org.jspecify.annotations.NullMarked;
