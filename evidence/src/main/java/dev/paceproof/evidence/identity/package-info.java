/** Who and where: what an engine really was, and the machine that it ran on. */
@NullMarked
package dev.paceproof.evidence.identity;

import org.jspecify.annotations.NullMarked;
