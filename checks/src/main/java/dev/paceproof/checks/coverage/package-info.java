/** Plans the coverage pass, and writes its requests. */
@NullMarked
package dev.paceproof.checks.coverage;

import org.jspecify.annotations.NullMarked;
