/** The evidence of a trial: named sides, blocks of one launch a side, attempts and phases. */
@NullMarked
package dev.paceproof.evidence.trial;

import org.jspecify.annotations.NullMarked;
