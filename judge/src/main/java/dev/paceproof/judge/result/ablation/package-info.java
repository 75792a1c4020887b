/** The parts of an ablation's result. */
@NullMarked
package dev.paceproof.judge.result.ablation;

import org.jspecify.annotations.NullMarked;
