/** Ed25519 keys, and the signature on a round's evidence. */
@NullMarked
package dev.paceproof.campaign.signing;

import org.jspecify.annotations.NullMarked;
