/** Suites of tasks: their files, and the graders that need no engine. */
@NullMarked
package dev.paceproof.spec.suite;

import org.jspecify.annotations.NullMarked;
