/** Runs a plan against a server: sending on time, recording off the timing path, and watching the client itself. */
@NullMarked
package dev.paceproof.load.run;

import org.jspecify.annotations.NullMarked;
