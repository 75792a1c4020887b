package dev.paceproof.fleet.temporal;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.evidence.json.Json;

/** The names of Temporal's task queues. */
public final class Queues {
    /** The server runs each order's workflow from here. */
    public static final String ORDERS = "paceproof-orders";

    /** Every worker polls this, busy or not, so its pollers are the fleet. */
    public static final String HOSTS = "paceproof-hosts";

    private Queues() {}

    public static String of(Role role, String hardware) {
        return "paceproof-" + Json.word(role) + "-" + hardware;
    }
}
