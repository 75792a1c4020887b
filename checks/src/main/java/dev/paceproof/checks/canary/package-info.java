/** Two short questions, asked before and after load in every launch. */
@NullMarked
package dev.paceproof.checks.canary;

import org.jspecify.annotations.NullMarked;
