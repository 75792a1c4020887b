/** The judge of an ablation: who gets pairs, who wins, and what each factor does. */
@NullMarked
package dev.paceproof.judge.ablation;

import org.jspecify.annotations.NullMarked;
