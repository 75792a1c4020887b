/** The versions of the judge, each a list of its rules. */
@NullMarked
package dev.paceproof.judge.rules;

import org.jspecify.annotations.NullMarked;
