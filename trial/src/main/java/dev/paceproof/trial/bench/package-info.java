/** Runs a bench: probes one server, warms it up, and measures each load. */
@NullMarked
package dev.paceproof.trial.bench;

import org.jspecify.annotations.NullMarked;
