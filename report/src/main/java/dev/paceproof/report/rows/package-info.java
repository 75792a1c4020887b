/** A run's pairs and requests as rows, for spreadsheets and data frames. */
@NullMarked
package dev.paceproof.report.rows;

import org.jspecify.annotations.NullMarked;
