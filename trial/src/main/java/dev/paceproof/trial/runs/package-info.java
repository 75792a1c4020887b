/** Where this machine's runs are, and which of them a process still works on. */
@NullMarked
package dev.paceproof.trial.runs;

import org.jspecify.annotations.NullMarked;
