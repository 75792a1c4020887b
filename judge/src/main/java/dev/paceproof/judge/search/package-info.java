/** The jobs that choose their sides as they go: try, bisect and tune. Each rests on comparisons of two sides. */
@NullMarked
package dev.paceproof.judge.search;

import org.jspecify.annotations.NullMarked;
