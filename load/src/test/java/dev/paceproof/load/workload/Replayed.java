package dev.paceproof.load.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** What a dataset's timed load would send. JSON is written with single quotes. */
record Replayed(List<PlannedRequest> requests, List<JsonNode> bodies, String notes, boolean sharesPrefixes) {
    static final Traffic TRACE = new Traffic(null, null, null, null, Traffic.Arrivals.TRACE, 1, null, null, 1);

    /** Every row or session once. */
    static final Traffic WHOLE = new Traffic(null, null, 100, null, Traffic.Arrivals.POISSON, 1, null, null, 1);

    static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    static Workload workload(Prompts prompts, Traffic traffic) {
        return new Workload(
                "m",
                prompts,
                traffic,
                new RequestOptions(
                        RequestOptions.Api.CHAT, null, true, 0.0, null, null, true, new TreeMap<>(), new TreeMap<>()),
                null,
                1000);
    }

    static Planner planner(Prompts prompts, Traffic traffic) {
        return Planner.fit(workload(prompts, traffic), new TokenCosts(10, 0, Set.of(), null), 4096)
                .withScriptedHistory();
    }

    static Replayed of(Prompts prompts, Traffic traffic) {
        return of(planner(prompts, traffic).timed(1), workload(prompts, traffic));
    }

    static Replayed of(RequestPlan plan, Workload workload) {
        List<PlannedRequest> requests = new ArrayList<>();
        try (plan) {
            for (PlannedRequest next = plan.next();
                    next != null;
                    next = next.followUp() != null ? next.followUp().after("the server's") : plan.next()) {
                requests.add(next);
            }
            return new Replayed(
                    requests,
                    requests.stream()
                            .map(request -> RequestEncoder.preview(workload, request))
                            .toList(),
                    String.join("\n", plan.notes()),
                    plan.sharesPrefixes());
        }
    }

    /** The only request's body, less what the workload puts in every one. */
    JsonNode body() {
        assertThat(bodies).hasSize(1);
        return bodies.getFirst().deepCopy().asObject().without(List.of("model", "stream", "stream_options"));
    }
}
