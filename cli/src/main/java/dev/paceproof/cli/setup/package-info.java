/** The commands that get a user started. */
@NullMarked
package dev.paceproof.cli.setup;

import org.jspecify.annotations.NullMarked;
