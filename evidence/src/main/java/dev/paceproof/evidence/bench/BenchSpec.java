package dev.paceproof.evidence.bench;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import org.jspecify.annotations.Nullable;

/**
 * A bench with every default resolved.
 *
 * @param goals null when no ceiling is set
 * @param rounds how often each load is run, with fresh prompts each time
 * @param sweep null runs the workload's own traffic
 * @param insecure whether any certificate is taken for the server's
 */
public record BenchSpec(
        String name,
        String url,
        Workload workload,
        @Nullable Goals goals,
        int rounds,
        @Nullable Sweep sweep,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean insecure) {
    public BenchSpec(
            String name, String url, Workload workload, @Nullable Goals goals, int rounds, @Nullable Sweep sweep) {
        this(name, url, workload, goals, rounds, sweep, false);
    }

    /** The same with no temperature in its requests, so that the server's default applies. */
    public BenchSpec withServerTemperature() {
        RequestOptions given = workload.request();
        RequestOptions request = new RequestOptions(
                given.api(),
                given.path(),
                given.stream(),
                null,
                given.topP(),
                given.topK(),
                given.fixedLength(),
                given.headers(),
                given.extraBody());
        Workload changed = new Workload(
                workload.model(),
                workload.prompts(),
                workload.traffic(),
                request,
                workload.warmup(),
                workload.timeoutMs());
        return new BenchSpec(name, url, changed, goals, rounds, sweep, insecure);
    }

    /** The spec as evidence keeps it. */
    public BenchSpec masked() {
        return new BenchSpec(name, Secrets.maskText(url), Secrets.mask(workload), goals, rounds, sweep, insecure);
    }
}
