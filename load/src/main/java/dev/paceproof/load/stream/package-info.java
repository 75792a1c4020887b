/** Reads an answer from the body of a response: event framing, JSON, text, times and token counts. */
@NullMarked
package dev.paceproof.load.stream;

import org.jspecify.annotations.NullMarked;
