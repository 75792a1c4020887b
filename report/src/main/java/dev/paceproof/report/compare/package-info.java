/** The report of a comparison. */
@NullMarked
package dev.paceproof.report.compare;

import org.jspecify.annotations.NullMarked;
