/** Whether a candidate is faster: times at equal work, and when to stop. */
@NullMarked
package dev.paceproof.judge.speed;

import org.jspecify.annotations.NullMarked;
