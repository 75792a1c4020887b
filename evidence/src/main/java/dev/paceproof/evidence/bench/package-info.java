/** What a bench records, and its files. */
@NullMarked
package dev.paceproof.evidence.bench;

import org.jspecify.annotations.NullMarked;
