package dev.paceproof.server;

import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.evidence.json.Json;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.TimeUnit;

/** What Prometheus reads. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Metrics(Database database) {
        for (Stage stage : Stage.values()) {
            Gauge.builder(
                            "paceproof.submissions",
                            () -> database.read(tables -> tables.submissions().count(stage)))
                    .tag("stage", Json.word(stage))
                    .description("Submissions at each stage.")
                    .register(registry);
        }
        for (RoundState state : RoundState.values()) {
            Gauge.builder(
                            "paceproof.rounds",
                            () -> database.read(tables -> tables.rounds().count(state)))
                    .tag("state", Json.word(state))
                    .description("Rounds in each state.")
                    .register(registry);
        }
    }

    void count(int status, float ms) {
        registry.timer("paceproof.http.requests", "status", Integer.toString(status))
                .record(Math.round(ms * 1e3), TimeUnit.MICROSECONDS);
    }

    String scrape() {
        return registry.scrape();
    }
}
