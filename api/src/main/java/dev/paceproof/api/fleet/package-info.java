/** A fleet as the routes show it. */
@NullMarked
package dev.paceproof.api.fleet;

import org.jspecify.annotations.NullMarked;
