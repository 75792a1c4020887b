/** What keeps a test out of the quick run. */
@NullMarked
package dev.paceproof.testing.tags;

import org.jspecify.annotations.NullMarked;
