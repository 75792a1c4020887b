/** The report of an ablation. */
@NullMarked
package dev.paceproof.report.ablation;

import org.jspecify.annotations.NullMarked;
