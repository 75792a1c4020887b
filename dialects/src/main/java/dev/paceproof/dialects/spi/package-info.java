/** What a dialect implements, and the parts that dialects share. */
@NullMarked
package dev.paceproof.dialects.spi;

import org.jspecify.annotations.NullMarked;
