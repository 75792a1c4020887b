/** The two sides of a trial, matched launch by launch and answer by answer. */
@NullMarked
package dev.paceproof.judge.pairs;

import org.jspecify.annotations.NullMarked;
