/** The commands that look after a state folder. */
@NullMarked
package dev.paceproof.cli.upkeep;

import org.jspecify.annotations.NullMarked;
