/** The page of a check. */
@NullMarked
package dev.paceproof.report.check;

import org.jspecify.annotations.NullMarked;
