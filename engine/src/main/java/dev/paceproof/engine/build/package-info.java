/** Hermetic builds of source trees into images. */
@NullMarked
package dev.paceproof.engine.build;

import org.jspecify.annotations.NullMarked;
