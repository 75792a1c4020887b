/** When requests arrive, and how many may be in flight. */
@NullMarked
package dev.paceproof.load.schedule;

import org.jspecify.annotations.NullMarked;
