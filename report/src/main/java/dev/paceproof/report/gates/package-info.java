/** The parts of a page that show what the gates found. */
@NullMarked
package dev.paceproof.report.gates;

import org.jspecify.annotations.NullMarked;
