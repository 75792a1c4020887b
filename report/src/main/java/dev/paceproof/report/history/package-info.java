/** Figures over time. */
@NullMarked
package dev.paceproof.report.history;

import org.jspecify.annotations.NullMarked;
