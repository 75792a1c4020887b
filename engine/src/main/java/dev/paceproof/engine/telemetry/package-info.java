/** What a launch used, and what else the host was doing meanwhile. */
@NullMarked
package dev.paceproof.engine.telemetry;

import org.jspecify.annotations.NullMarked;
