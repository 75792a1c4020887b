/** Statistics. Everything here gives the same bits on every platform. */
@NullMarked
package dev.paceproof.judge.stats;

import org.jspecify.annotations.NullMarked;
