/** The commands that work on the evidence of any kind of run. */
@NullMarked
package dev.paceproof.cli.runs;

import org.jspecify.annotations.NullMarked;
