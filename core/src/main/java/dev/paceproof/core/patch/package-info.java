/** Why a submission ends without a score. */
@NullMarked
package dev.paceproof.core.patch;

import org.jspecify.annotations.NullMarked;
