package dev.paceproof.cli.jobs;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.report.compare.ComparePage;
import dev.paceproof.report.page.Page;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A comparison, as the commands on past runs see it. */
final class CompareKind implements JobKind {
    @Override
    public String name() {
        return Job.COMPARE.kind();
    }

    @Override
    public Object recompute(RunFolder folder) {
        return Judgement.of(new TrialFiles(folder).read()).result();
    }

    @Override
    public Page page(TrialEvidence evidence, @Nullable String digest) {
        return ComparePage.of(Judgement.of(evidence), evidence.header(), digest);
    }

    @Override
    public String outcome(JsonNode result) {
        return Outcomes.of(result.path("verdict").asString("unknown"), result.path("speedup"), result);
    }

    @Override
    public int exitStatus(JsonNode result) {
        return Outcomes.verdict(result).exitStatus();
    }
}
