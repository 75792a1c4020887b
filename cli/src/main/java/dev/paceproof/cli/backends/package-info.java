/** The services behind a fleet, from flags or the environment. */
@NullMarked
package dev.paceproof.cli.backends;

import org.jspecify.annotations.NullMarked;
