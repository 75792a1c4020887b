/** The gates that a patch passes before it is built. */
@NullMarked
package dev.paceproof.campaign.gates;

import org.jspecify.annotations.NullMarked;
