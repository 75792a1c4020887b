/** An OpenAI-compatible server with a toy language model, planted speeds and planted faults. */
@NullMarked
package dev.paceproof.simulator;

import org.jspecify.annotations.NullMarked;
