/** Keys, and the messages that a submitter signs. */
@NullMarked
package dev.paceproof.api.signing;

import org.jspecify.annotations.NullMarked;
