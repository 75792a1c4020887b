/** What going on with a finished run would take, and what a result says of having gone on. */
@NullMarked
package dev.paceproof.judge.resume;

import org.jspecify.annotations.NullMarked;
