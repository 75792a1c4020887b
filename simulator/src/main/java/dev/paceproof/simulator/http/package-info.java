/** The HTTP server, with JSON and event streams. It knows no engine's routes. */
@NullMarked
package dev.paceproof.simulator.http;

import org.jspecify.annotations.NullMarked;
