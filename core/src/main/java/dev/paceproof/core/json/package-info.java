/** The one JSON dialect of evidence and results. */
@NullMarked
package dev.paceproof.core.json;

import org.jspecify.annotations.NullMarked;
