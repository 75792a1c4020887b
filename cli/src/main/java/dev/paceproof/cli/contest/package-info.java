/** The commands of a campaign: its server, its operator's, and its submitters'. */
@NullMarked
package dev.paceproof.cli.contest;

import org.jspecify.annotations.NullMarked;
