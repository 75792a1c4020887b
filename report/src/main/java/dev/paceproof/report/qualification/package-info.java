/** The report of a qualification. */
@NullMarked
package dev.paceproof.report.qualification;

import org.jspecify.annotations.NullMarked;
