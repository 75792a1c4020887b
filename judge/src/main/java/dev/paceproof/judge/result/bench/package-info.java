/** The figures of a load, as a bench and an ablation give them. */
@NullMarked
package dev.paceproof.judge.result.bench;

import org.jspecify.annotations.NullMarked;
