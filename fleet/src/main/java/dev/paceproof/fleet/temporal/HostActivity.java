package dev.paceproof.fleet.temporal;

import io.temporal.activity.ActivityInterface;

/** The Temporal activity by which a worker carries out an order. An exception is the host's fault, and Temporal tries again. */
@ActivityInterface
public interface HostActivity {
    Receipt carryOut(Order order);
}
