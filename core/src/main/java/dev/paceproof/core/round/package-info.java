/** The judge of a campaign's round. */
@NullMarked
package dev.paceproof.core.round;

import org.jspecify.annotations.NullMarked;
