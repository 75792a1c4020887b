/** Whether a candidate is faster: times at equal work, and when to stop. */
@NullMarked
package dev.paceproof.core.speed;

import org.jspecify.annotations.NullMarked;
