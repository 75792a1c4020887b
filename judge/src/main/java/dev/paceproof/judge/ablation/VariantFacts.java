package dev.paceproof.judge.ablation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.bench.LoadSummaries;
import dev.paceproof.judge.bench.RequestRates;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SideFailure;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one side ran with and left behind, read from its launches. */
record VariantFacts(TrialEvidence evidence, RuleSet rules, String label) {
    static final String METRICS = "metrics";

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMddHHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Nullable
    String stamp() {
        return evidence.launches(label).stream()
                .findFirst()
                .map(launch -> STAMP.format(launch.record().startedAt()))
                .orElse(null);
    }

    @Nullable
    String identity() {
        Fingerprint fingerprint = evidence.identity().sides().get(label);
        return fingerprint == null ? null : fingerprint.key();
    }

    List<SideFailure> failures() {
        return SideFailure.allOf(evidence, label);
    }

    private List<Launch> timed() {
        return evidence.attempts().stream()
                .filter(attempt -> attempt.closed() && !attempt.setAside())
                .flatMap(attempt -> attempt.launch(label).stream())
                .filter(LaunchPair::sound)
                .toList();
    }

    private List<PhaseRecord> loads() {
        return timed().stream()
                .map(launch -> requireNonNull(launch.record().phases().get(Phase.LOAD)))
                .toList();
    }

    private List<RequestRecord> requests() {
        return timed().stream()
                .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                .toList();
    }

    @Nullable
    LoadSummary metrics() {
        return timed().isEmpty()
                ? null
                : LoadSummaries.of(
                        requests(),
                        loads(),
                        evidence.engine(label).orElse(null),
                        rules.asks(Procedure.SERVER_TPOT_AS_THE_CLIENTS) ? 2 : 1);
    }

    VariantSummary.@Nullable Speed speed(@Nullable LoadSummary metrics) {
        long durationUs = loads().stream().mapToLong(PhaseRecord::durationUs).sum();
        return metrics == null || durationUs == 0
                ? null
                : new VariantSummary.Speed(
                        requests().stream()
                                        .mapToLong(RequestRecord::outputTokens)
                                        .sum()
                                * 1e6
                                / durationUs,
                        rules.asks(Procedure.TIME_BY_STAGE)
                                ? Optional.ofNullable(metrics.mean(Metric.TPOT_MS.key()))
                                        .filter(ms -> ms > 0)
                                        .map(ms -> 1000 / ms)
                                        .orElse(null)
                                : metrics.mean(RequestRates.DECODE_TOKENS_PER_S.key()),
                        metrics.mean(RequestRates.OUTPUT_TOKENS_PER_S_AFTER_FIRST_CHUNK.key()),
                        metrics.mean(RequestRates.OUTPUT_TOKENS_PER_S.key()),
                        metrics.mean(Metric.TPOT_MS.key()),
                        metrics.mean(Metric.TTFT_MS.key()));
    }

    /** A worker's variables stand over those of the wrapper that started it. Where none were seen, the spec's serve. */
    Map<String, @Nullable String> env() {
        Map<String, @Nullable String> env = new TreeMap<>();
        evidence.spec()
                .sides()
                .forEach(side -> Stream.concat(side.env().keySet().stream(), side.unsetEnv().stream())
                        .forEach(name -> env.put(name, null)));
        env.putAll(evidence.spec().side(label).env());
        evidence.launches(label).stream()
                .map(launch -> launch.record().processes())
                .filter(processes -> !processes.isEmpty())
                .findFirst()
                .ifPresent(processes ->
                        processes.forEach(process -> env.putAll(requireNonNullElse(process.env(), Map.of()))));
        return env;
    }

    /** Those of its last screen, or of the launch in which it failed. A canary's file is the one with its first mismatch. */
    Map<String, @Nullable String> artifacts(Map<String, Gate> gates, List<String> suites) {
        Optional<Attempt> shown = evidence.attempts().stream()
                .filter(attempt -> attempt.launch(label)
                        .filter(launch ->
                                launch.isFor(Purpose.SCREEN) || launch.record().failure() != null)
                        .isPresent())
                .reduce((_, later) -> later);
        // The long checks are in the first screen, even if its times were set aside.
        Optional<Attempt> screen = evidence.attempts().stream()
                .filter(attempt -> attempt.closed()
                        && attempt.launch(label)
                                .filter(launch -> launch.isFor(Purpose.SCREEN))
                                .isPresent())
                .findFirst();
        Map<String, @Nullable String> files = new LinkedHashMap<>();
        files.put(METRICS, phaseFile(screen, Phase.LOAD));
        for (Task canary : evidence.spec().checks().canaries()) {
            Optional<CanaryFigures.Mismatch> first = Optional.ofNullable(gates.get(canary.id()))
                    .map(Gate::canary)
                    .map(CanaryFigures::firstMismatch);
            files.put(
                    canary.id(),
                    first.isEmpty()
                            ? phaseFile(screen, Phase.CANARY_AFTER)
                            : phaseFile(
                                    evidence.attempts().stream()
                                            .filter(attempt -> attempt.block()
                                                            == first.get().block()
                                                    && attempt.launch(label).isPresent())
                                            .findFirst(),
                                    first.get().phase()));
        }
        suites.forEach(suite -> files.put(suite, gates.containsKey(suite) ? phaseFile(screen, Phase.SUITES) : null));
        files.put(
                "launch", shown.map(attempt -> path(attempt, TrialFiles.LAUNCH)).orElse(null));
        files.put(
                "log",
                shown.filter(_ -> evidence.spec().side(label).launched())
                        .map(attempt -> path(attempt, TrialFiles.ENGINE_LOG))
                        .orElse(null));
        return files;
    }

    private @Nullable String phaseFile(Optional<Attempt> attempt, Phase phase) {
        return attempt.filter(
                        found -> found.launch(label).orElseThrow().phases().containsKey(phase))
                .map(found -> path(found, phase.fileName()))
                .orElse(null);
    }

    private String path(Attempt attempt, String file) {
        return evidence.runDir() + "/" + TrialFiles.launchPath(attempt.block(), attempt.number(), label) + file;
    }
}
