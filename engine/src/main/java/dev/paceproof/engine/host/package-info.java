/** The machine: what it is, what it can do, and the lock that keeps trials apart on it. */
@NullMarked
package dev.paceproof.engine.host;

import org.jspecify.annotations.NullMarked;
