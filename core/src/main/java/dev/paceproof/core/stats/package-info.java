/** Statistics. Everything here gives the same bits on every platform. */
@NullMarked
package dev.paceproof.core.stats;

import org.jspecify.annotations.NullMarked;
