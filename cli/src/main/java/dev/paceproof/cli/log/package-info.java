/** Paceproof's own log: where it goes, how a line looks, and what is kept out of it. */
@NullMarked
package dev.paceproof.cli.log;

import org.jspecify.annotations.NullMarked;
