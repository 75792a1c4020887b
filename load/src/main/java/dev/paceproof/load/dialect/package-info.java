/** What each engine wants on the wire, and how to find out which one a server is. */
@NullMarked
package dev.paceproof.load.dialect;

import org.jspecify.annotations.NullMarked;
