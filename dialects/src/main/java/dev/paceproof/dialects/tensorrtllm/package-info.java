/** The server of TensorRT-LLM. Only read from its source, and never run. */
@NullMarked
package dev.paceproof.dialects.tensorrtllm;

import org.jspecify.annotations.NullMarked;
