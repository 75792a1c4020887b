package dev.paceproof.cli.jobs;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.qualification.QualificationJudgement;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.qualification.QualificationPage;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A qualification, as the commands on past runs see it. */
final class QualificationKind implements JobKind {
    @Override
    public String name() {
        return Job.QUALIFY.kind();
    }

    @Override
    public Object recompute(RunFolder folder) {
        return new QualificationJudgement(new TrialFiles(folder).read()).result();
    }

    @Override
    public Page page(TrialEvidence evidence, @Nullable String digest) {
        return QualificationPage.of(new QualificationJudgement(evidence), evidence.header(), digest);
    }

    @Override
    public String outcome(JsonNode result) {
        return Outcomes.of(
                result.path("passed").asBoolean(false)
                        ? "qualified"
                        : result.path("verdict").asString("unknown"),
                result.at("/headline/speedup"),
                result);
    }

    @Override
    public int exitStatus(JsonNode result) {
        return Outcomes.verdict(result).exitStatus();
    }
}
