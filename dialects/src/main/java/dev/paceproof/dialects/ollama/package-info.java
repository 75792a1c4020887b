/** Ollama. */
@NullMarked
package dev.paceproof.dialects.ollama;

import org.jspecify.annotations.NullMarked;
