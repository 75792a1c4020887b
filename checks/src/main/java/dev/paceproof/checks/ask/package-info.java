/** Asking a server a single question, outside any workload. */
@NullMarked
package dev.paceproof.checks.ask;

import org.jspecify.annotations.NullMarked;
