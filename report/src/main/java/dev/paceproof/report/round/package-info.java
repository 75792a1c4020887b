/** The report of a round, and of one entry in it. */
@NullMarked
package dev.paceproof.report.round;

import org.jspecify.annotations.NullMarked;
