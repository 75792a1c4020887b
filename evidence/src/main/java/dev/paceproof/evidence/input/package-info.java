/** What every reader of a file or a flag shares: its error, and opening text. */
@NullMarked
package dev.paceproof.evidence.input;

import org.jspecify.annotations.NullMarked;
