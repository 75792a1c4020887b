/** The commands of a fleet. */
@NullMarked
package dev.paceproof.cli.hosts;

import org.jspecify.annotations.NullMarked;
