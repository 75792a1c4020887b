/** A typed client of a server. */
@NullMarked
package dev.paceproof.api.client;

import org.jspecify.annotations.NullMarked;
