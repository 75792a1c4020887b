/** The program's entry and its list of commands. */
@NullMarked
package dev.paceproof.cli;

import org.jspecify.annotations.NullMarked;
