/** Prompts and traces from files, read lazily. */
@NullMarked
package dev.paceproof.load.dataset.table;

import org.jspecify.annotations.NullMarked;
