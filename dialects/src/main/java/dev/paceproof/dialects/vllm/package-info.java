/** vLLM. */
@NullMarked
package dev.paceproof.dialects.vllm;

import org.jspecify.annotations.NullMarked;
