/** What a server knows of its workers, and the jobs that an operator sends them. */
@NullMarked
package dev.paceproof.campaign.hosts;

import org.jspecify.annotations.NullMarked;
