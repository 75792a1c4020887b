/** Answers requests at a planted speed and with planted faults, knowing nothing of HTTP. */
@NullMarked
package dev.paceproof.simulator.serving;

import org.jspecify.annotations.NullMarked;
