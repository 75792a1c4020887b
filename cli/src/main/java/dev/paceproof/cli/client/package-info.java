/** The command line as a client of a server. */
@NullMarked
package dev.paceproof.cli.client;

import org.jspecify.annotations.NullMarked;
