/** The commands that measure one server: bench, and the same under vLLM's flags. */
@NullMarked
package dev.paceproof.cli.bench;

import org.jspecify.annotations.NullMarked;
