/** The HTTP server. */
@NullMarked
package dev.paceproof.server;

import org.jspecify.annotations.NullMarked;
