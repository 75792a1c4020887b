/** The routes and wire shapes of the engines that the simulator imitates. */
@NullMarked
package dev.paceproof.simulator.dialects;

import org.jspecify.annotations.NullMarked;
