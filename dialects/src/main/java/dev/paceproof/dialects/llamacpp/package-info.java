/** The server of llama.cpp. */
@NullMarked
package dev.paceproof.dialects.llamacpp;

import org.jspecify.annotations.NullMarked;
