/** Why a patch got no score. */
@NullMarked
package dev.paceproof.evidence.patch;

import org.jspecify.annotations.NullMarked;
