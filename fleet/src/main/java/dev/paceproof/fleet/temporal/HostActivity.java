package dev.paceproof.fleet.temporal;

import io.temporal.activity.ActivityInterface;

/** What a worker does. An exception is the host's fault, and Temporal tries again. */
@ActivityInterface
public interface HostActivity {
    Receipt carryOut(Order order);
}
