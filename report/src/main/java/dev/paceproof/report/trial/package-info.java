/** What the reports of every job on a trial share. */
@NullMarked
package dev.paceproof.report.trial;

import org.jspecify.annotations.NullMarked;
