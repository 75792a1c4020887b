/** The judge of a campaign's round. */
@NullMarked
package dev.paceproof.judge.round;

import org.jspecify.annotations.NullMarked;
