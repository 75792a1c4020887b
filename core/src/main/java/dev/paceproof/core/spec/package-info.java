/** What to compare and how, with every default resolved. */
@NullMarked
package dev.paceproof.core.spec;

import org.jspecify.annotations.NullMarked;
