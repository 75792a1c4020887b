/** Prompts and traces from files, read lazily. */
@NullMarked
package dev.paceproof.load.dataset.row;

import org.jspecify.annotations.NullMarked;
