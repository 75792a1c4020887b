/** Why a submission ends without a score. */
@NullMarked
package dev.paceproof.engine.patch;

import org.jspecify.annotations.NullMarked;
