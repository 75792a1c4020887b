/** Judges a check of one server. */
@NullMarked
package dev.paceproof.judge.check;

import org.jspecify.annotations.NullMarked;
