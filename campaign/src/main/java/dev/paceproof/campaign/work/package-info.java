/** The stages that take a submission to its score. */
@NullMarked
package dev.paceproof.campaign.work;

import org.jspecify.annotations.NullMarked;
