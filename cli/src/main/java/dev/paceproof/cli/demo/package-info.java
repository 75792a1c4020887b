/** The demo, and the calibration that runs on the same engine. */
@NullMarked
package dev.paceproof.cli.demo;

import org.jspecify.annotations.NullMarked;
