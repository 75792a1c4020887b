/** Flags and output that several commands share. */
@NullMarked
package dev.paceproof.cli.options;

import org.jspecify.annotations.NullMarked;
