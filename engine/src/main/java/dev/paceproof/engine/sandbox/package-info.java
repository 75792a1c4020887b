/** Runs code that a model wrote, where it can reach nothing. */
@NullMarked
package dev.paceproof.engine.sandbox;

import org.jspecify.annotations.NullMarked;
