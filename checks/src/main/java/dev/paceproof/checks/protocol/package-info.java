/** Whether a server keeps the promises of the API. */
@NullMarked
package dev.paceproof.checks.protocol;

import org.jspecify.annotations.NullMarked;
