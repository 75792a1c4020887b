/** Finds out what a server is, and encodes requests in its dialect. */
@NullMarked
package dev.paceproof.load.dialect;

import org.jspecify.annotations.NullMarked;
