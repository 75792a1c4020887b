/** Charts as inline SVG. */
@NullMarked
package dev.paceproof.report.chart;

import org.jspecify.annotations.NullMarked;
