/** Runs the tasks of the long suites against a server. */
@NullMarked
package dev.paceproof.checks.suite;

import org.jspecify.annotations.NullMarked;
