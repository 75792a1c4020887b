/** A spec with every default resolved, as evidence keeps it. */
@NullMarked
package dev.paceproof.evidence.spec;

import org.jspecify.annotations.NullMarked;
