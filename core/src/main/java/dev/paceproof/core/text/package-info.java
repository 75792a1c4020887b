/** Numbers and quoted text for people to read. */
@NullMarked
package dev.paceproof.core.text;

import org.jspecify.annotations.NullMarked;
