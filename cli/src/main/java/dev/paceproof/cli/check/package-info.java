/** The command that checks one server. */
@NullMarked
package dev.paceproof.cli.check;

import org.jspecify.annotations.NullMarked;
