/** The commands that run a comparison. */
@NullMarked
package dev.paceproof.cli.compare;

import org.jspecify.annotations.NullMarked;
