package dev.paceproof.fleet.temporal;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.judge.rules.RuleSets;
import java.util.List;

/** The names of Temporal's task queues. */
public final class Queues {
    /** The server runs each order's workflow from here. */
    public static final String ORDERS = "paceproof-orders";

    /** Every worker polls this, busy or not, so its pollers are the fleet. */
    public static final String HOSTS = "paceproof-hosts";

    private Queues() {}

    public static String of(Order order) {
        return of(order.role(), order.hardware(), requireNonNullElse(order.laterJudge(), 1));
    }

    /** A worker never sees a trial whose judge it lacks, so that trial waits for another, and no round is made void. */
    public static List<String> servedBy(WorkerName worker, RuleSets versions) {
        return worker.roles().stream()
                .flatMap(role -> versions.all().stream().map(rules -> of(role, worker.hardware(), rules.version())))
                .distinct()
                .toList();
    }

    /** The first release knew no versions, so judge 1 has the plain name. No class has a slash in its own. */
    private static String of(Role role, String hardware, int judgeVersion) {
        return "paceproof-" + Json.word(role) + "-" + hardware
                + (role == Role.TRIALS && judgeVersion > 1 ? "/judge-" + judgeVersion : "");
    }
}
