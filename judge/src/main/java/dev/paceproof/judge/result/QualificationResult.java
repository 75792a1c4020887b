package dev.paceproof.judge.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.ChatSection;
import dev.paceproof.judge.result.qualification.Cost;
import dev.paceproof.judge.result.qualification.FinalSmoke;
import dev.paceproof.judge.result.qualification.Headline;
import dev.paceproof.judge.result.qualification.LifecycleStep;
import dev.paceproof.judge.result.qualification.ResourceSection;
import dev.paceproof.judge.result.qualification.StartupSection;
import dev.paceproof.judge.result.qualification.SuiteSection;
import dev.paceproof.judge.result.qualification.TargetCheck;
import dev.paceproof.judge.result.qualification.ThroughputSection;
import dev.paceproof.judge.speed.EfficiencyFigures;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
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
        @FreeText String runDir,
        String name,
        boolean passed,
        Verdict verdict,
        @FreeText String summary,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DamageFigures damage,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EfficiencyFigures efficiency,
        @FreeText List<String> warnings,
        @FreeText List<String> limits,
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
        List<Difference> differences,
        List<SideFailure> failures,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<DisturbedBlock> disturbedBlocks,

        int launches,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Continuation> continuations,

        @JsonInclude(JsonInclude.Include.NON_NULL) @FreeText @Nullable
        String resumeCommand,

        TimeSpent time,
        long seed,
        int judgeVersion)
        implements RunResult {

    @Override
    public int exitStatus() {
        return verdict.exitStatus();
    }

    @Override
    public String brief() {
        return passed
                ? Brief.of("qualified", headline.speedup(), simulated)
                : Brief.of(verdict, headline.speedup(), simulated);
    }
    /** The host, without its name. */
    public record Machine(String os, String cpu, int cores, long memoryBytes, List<String> gpus) {}

    /** The identity is the key of the side's fingerprint. */
    public record Build(
            String command,
            String identity,
            Artifact artifact,
            @Nullable Capabilities engine) {}
}
