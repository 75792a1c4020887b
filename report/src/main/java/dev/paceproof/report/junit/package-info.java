/** A result as the JUnit XML that CI services show. */
@NullMarked
package dev.paceproof.report.junit;

import org.jspecify.annotations.NullMarked;
