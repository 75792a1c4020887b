/** Measures how often Paceproof is wrong, where the truth is known. */
@NullMarked
package dev.paceproof.cli.calibrate;

import org.jspecify.annotations.NullMarked;
