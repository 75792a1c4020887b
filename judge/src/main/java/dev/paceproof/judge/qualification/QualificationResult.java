package dev.paceproof.judge.qualification;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A qualification's result. A section that was not reached is null or empty.
 *
 * @param model from the metadata, else as the candidate names it; the two revisions come from the metadata
 * @param finalImage the digest of the shipped image
 * @param headline against the best reference: the one over which the candidate gains least
 * @param references the same against each
 * @param costs against the best reference, by the target that limits each
 * @param gates the candidate's, against {@code fidelityReference}
 * @param differences between the best reference, as {@code baseline}, and the candidate
 */
public record QualificationResult(
        int format,
        String kind,
        String runDir,
        String name,
        boolean passed,
        Verdict verdict,
        String summary,
        List<String> reasons,
        List<String> warnings,
        List<String> limits,
        boolean simulated,
        boolean finished,
        String observedDate,
        @Nullable String model,
        @Nullable String revision,
        @Nullable String compilerRevision,
        SortedMap<String, JsonNode> metadata,
        String artifactSha256,
        Artifact artifact,
        @Nullable String finalImage,
        Machine host,
        Map<String, Build> sides,
        String fidelityReference,
        Policy.PrimaryMetric primaryMetric,
        Headline headline,
        Map<String, Headline> references,
        SortedMap<Target, Cost> costs,
        SortedMap<Target, TargetCheck> targets,
        Map<String, Gate> gates,
        Map<String, StartupSection.Start> startup,
        List<StartupSection.StartClass> startupSummary,
        ResourceSection resources,
        @Nullable ChatSection chat,
        @Nullable Map<String, Map<Integer, ThroughputSection.Level>> throughput,
        @Nullable Map<String, SuiteSection> quality,
        @Nullable Map<String, SuiteSection> protocol,
        List<LifecycleStep> lifecycle,
        @Nullable FinalSmoke finalSmoke,
        List<CompareResult.Difference> differences,
        List<CompareResult.SideFailure> failures,
        int launches,
        TimeSpent time,
        long seed,
        int judgeVersion) {
    /** The host, without its name. */
    public record Machine(String os, String cpu, int cores, long memoryBytes, List<String> gpus) {}

    /** The identity is the key of the side's fingerprint. */
    public record Build(
            String command,
            String identity,
            Artifact artifact,
            @Nullable Capabilities engine) {}
}
