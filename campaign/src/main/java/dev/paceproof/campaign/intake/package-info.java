/** What submitters and operators can ask of a server. */
@NullMarked
package dev.paceproof.campaign.intake;

import org.jspecify.annotations.NullMarked;
