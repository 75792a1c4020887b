/** A report's content, and its three renderings. All text is escaped here and nowhere else. */
@NullMarked
package dev.paceproof.report.page;

import org.jspecify.annotations.NullMarked;
