/** The toy language model: its tokenizer, chat template and next-token log-probabilities. */
@NullMarked
package dev.paceproof.simulator.language;

import org.jspecify.annotations.NullMarked;
