/** Numbers and quoted text for people to read. */
@NullMarked
package dev.paceproof.evidence.text;

import org.jspecify.annotations.NullMarked;
