/** The server's side of a fleet. */
@NullMarked
package dev.paceproof.fleet.dispatch;

import org.jspecify.annotations.NullMarked;
