/** The gates that a candidate's output must pass. Their false alarms add up to under 1% a trial. */
@NullMarked
package dev.paceproof.judge.gates;

import org.jspecify.annotations.NullMarked;
