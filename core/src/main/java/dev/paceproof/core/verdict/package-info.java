/** The result of a comparison, as scripts read it. */
@NullMarked
package dev.paceproof.core.verdict;

import org.jspecify.annotations.NullMarked;
