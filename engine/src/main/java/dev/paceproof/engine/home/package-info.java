/** The folder in which Paceproof keeps its state. */
@NullMarked
package dev.paceproof.engine.home;

import org.jspecify.annotations.NullMarked;
