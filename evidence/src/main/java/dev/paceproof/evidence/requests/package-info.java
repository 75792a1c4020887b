/** What was sent to an engine and what came back, as the evidence keeps it. */
@NullMarked
package dev.paceproof.evidence.requests;

import org.jspecify.annotations.NullMarked;
