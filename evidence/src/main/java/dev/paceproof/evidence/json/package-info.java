/** The one JSON dialect of evidence and results. */
@NullMarked
package dev.paceproof.evidence.json;

import org.jspecify.annotations.NullMarked;
