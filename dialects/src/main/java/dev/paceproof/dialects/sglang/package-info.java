/** SGLang. Only read from its source, and run as a simulation. */
@NullMarked
package dev.paceproof.dialects.sglang;

import org.jspecify.annotations.NullMarked;
