/** Turns a workload into the requests of a phase: their prompts, lengths and arrival times. */
@NullMarked
package dev.paceproof.load.workload;

import org.jspecify.annotations.NullMarked;
