/** How often the judge is wrong, on simulated pairs whose truth is known. */
@NullMarked
package dev.paceproof.cli.calibrate.simulated;

import org.jspecify.annotations.NullMarked;
