/** The result of a comparison, as scripts read it. */
@NullMarked
package dev.paceproof.judge.verdict;

import org.jspecify.annotations.NullMarked;
