/** Suites and their tasks, as evidence keeps them. */
@NullMarked
package dev.paceproof.evidence.suite;

import org.jspecify.annotations.NullMarked;
