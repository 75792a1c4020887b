/** The operator's commands for admission, public randomness and rented capacity. */
@NullMarked
package dev.paceproof.campaign.hooks;

import org.jspecify.annotations.NullMarked;
