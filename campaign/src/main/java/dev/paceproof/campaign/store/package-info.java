/** Where a server keeps its campaigns. */
@NullMarked
package dev.paceproof.campaign.store;

import org.jspecify.annotations.NullMarked;
