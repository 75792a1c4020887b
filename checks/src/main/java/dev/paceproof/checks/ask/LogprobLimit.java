package dev.paceproof.checks.ask;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds how many log-probabilities a server lists at a position, since a flag or its speculation may cap them. */
public final class LogprobLimit {
    private static final Pattern REFUSAL = Pattern.compile("(?is)HTTP (?:400|422|501).*log[-_ ]?prob");

    private LogprobLimit() {}

    /** No more than wanted, and 0 where it refuses any. Another failure is left for the requests that follow to show. */
    public static int of(Server server, Capabilities engine, Workload workload, int wanted)
            throws InterruptedException {
        RequestOptions options = workload.request().forCheck(workload.request().stream(), 0, Map.of());
        for (int count = wanted; count > 0; count /= 2) {
            List<RequestRecord> answers = new ArrayList<>();
            LoadRunner.run(
                    server,
                    engine,
                    options,
                    new ListPlan(List.of(new PlannedRequest(0, "single", Prompt.of("Hi"), 1, null, null)), 1),
                    new RunOptions(Duration.ofMillis(workload.timeoutMs()), true, false, count, false),
                    answers::add);
            if (!REFUSAL.matcher(requireNonNullElse(answers.getFirst().error(), ""))
                    .find()) {
                return count;
            }
        }
        return 0;
    }
}
