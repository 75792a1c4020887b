package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.WorkloadWords;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What was run, in words. */
final class Setup {
    private Setup() {}

    static Part table(BenchOutcome findings) {
        BenchSpec spec = findings.spec();
        Workload workload = spec.workload();
        Capabilities engine = findings.result().engine();
        Host host = findings.header().host();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("server", spec.url()));
        if (engine != null) {
            rows.add(List.of(
                    "engine",
                    (engine(engine) + " " + requireNonNullElse(engine.version(), "")).strip()
                            + (engine.simulated() ? "" : engine.traits().caveat())));
            rows.add(List.of("model", engine.model()));
        }
        rows.add(List.of(
                "API", Json.word(workload.request().api()) + (workload.request().stream() ? ", streamed" : "")));
        rows.add(List.of("prompts", WorkloadWords.prompts(workload.prompts())));
        if (spec.sweep() == null) {
            rows.add(List.of("load", WorkloadWords.traffic(workload.traffic())));
        }
        if (spec.goals() != null) {
            rows.add(List.of("ceilings", goals(spec.goals())));
        }
        rows.add(List.of("seed", Long.toString(findings.header().seed())));
        rows.add(List.of(
                "client", "%s, %s, %s".formatted(host.cpu(), Format.counted(host.cores(), "core"), host.os())));
        rows.add(List.of(
                "run",
                findings.header().id() + ", Paceproof " + findings.header().paceproofVersion()));
        return new Part.Table(List.of("setting", "value"), rows, false);
    }

    static String engine(Capabilities engine) {
        String name = engine.traits().displayName();
        return engine.simulated() ? "a simulation of " + name : name;
    }

    private static String goals(Goals goals) {
        StringJoiner ceilings =
                new StringJoiner(", ", "", ", for " + Format.percent(goals.attainment()) + " of requests");
        BiConsumer<Metric, @Nullable Double> add = (metric, ms) -> {
            if (ms != null) {
                ceilings.add(metric.label() + " " + Format.number(ms) + " ms");
            }
        };
        add.accept(Metric.TTFT_MS, goals.ttftMs());
        add.accept(Metric.TPOT_MS, goals.tpotMs());
        add.accept(Metric.ITL_MS, goals.itlMs());
        add.accept(Metric.E2E_MS, goals.e2eMs());
        return ceilings.toString();
    }
}
