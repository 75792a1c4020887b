/** The client-side metrics, derived from recorded requests and nothing else. */
@NullMarked
package dev.paceproof.judge.metrics;

import org.jspecify.annotations.NullMarked;
