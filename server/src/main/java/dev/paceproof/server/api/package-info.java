/** The JSON API. */
@NullMarked
package dev.paceproof.server.api;

import org.jspecify.annotations.NullMarked;
