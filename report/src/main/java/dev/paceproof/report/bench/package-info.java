/** A bench as a page and as tables for a spreadsheet. */
@NullMarked
package dev.paceproof.report.bench;

import org.jspecify.annotations.NullMarked;
