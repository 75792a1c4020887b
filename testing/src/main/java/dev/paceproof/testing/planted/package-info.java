/**
 * Makes the evidence of a trial in memory, with no process, file or clock. The same settings always give the same
 * evidence, and the judge's snapshot depends on that: add a setting whose default changes nothing, and change no default.
 */
@NullMarked
package dev.paceproof.testing.planted;

import org.jspecify.annotations.NullMarked;
