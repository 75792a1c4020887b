/** A fake of an HTTP server. */
@NullMarked
package dev.paceproof.testing.http;

import org.jspecify.annotations.NullMarked;
