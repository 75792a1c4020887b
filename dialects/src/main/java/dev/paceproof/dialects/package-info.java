/** The list of engines that Paceproof knows. Each has a package below this one. */
@NullMarked
package dev.paceproof.dialects;

import org.jspecify.annotations.NullMarked;
