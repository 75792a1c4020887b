package dev.paceproof.checks.ask;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sends one request through the same client as the load, so that it is read by the same rules. */
public final class OneRequest {
    private OneRequest() {}

    public static RequestRecord send(
            Server server, Capabilities engine, RequestOptions options, Prompt prompt, int maxTokens, Duration timeout)
            throws InterruptedException {
        List<RequestRecord> answers = new ArrayList<>();
        LoadRunner.run(
                server,
                engine,
                options,
                new ListPlan(List.of(new PlannedRequest(0, "single", prompt, maxTokens, null, null)), 1),
                new RunOptions(timeout, true, false, 0, false),
                answers::add);
        return answers.getFirst();
    }
}
