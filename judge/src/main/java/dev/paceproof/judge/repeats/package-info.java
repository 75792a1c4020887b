/** Which launches and blocks are tried again, what that costs a candidate, and how a result names them. */
@NullMarked
package dev.paceproof.judge.repeats;

import org.jspecify.annotations.NullMarked;
