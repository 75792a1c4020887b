/** Source trees from git, and patches on them. */
@NullMarked
package dev.paceproof.engine.source;

import org.jspecify.annotations.NullMarked;
