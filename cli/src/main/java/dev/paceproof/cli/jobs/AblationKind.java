package dev.paceproof.cli.jobs;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.ablation.AblationJudgement;
import dev.paceproof.report.ablation.AblationPage;
import dev.paceproof.report.page.Page;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An ablation, as the commands on past runs see it. */
final class AblationKind implements JobKind {
    @Override
    public String name() {
        return Job.ABLATE.kind();
    }

    @Override
    public Object recompute(RunFolder folder) {
        return new AblationJudgement(new TrialFiles(folder).read()).result();
    }

    @Override
    public Page page(TrialEvidence evidence, @Nullable String digest) {
        return AblationPage.of(new AblationJudgement(evidence), digest);
    }

    @Override
    public String outcome(JsonNode result) {
        String winner = result.path("winner").stringValue(null);
        return winner == null
                ? Outcomes.of(result.path("outcome").asString("unknown"), result.path("speedup"), result)
                : Outcomes.of(
                        "winner " + winner, result.path("variants").path(winner).path("speedup"), result);
    }

    @Override
    public int exitStatus(JsonNode result) {
        return result.path("winner").isString() ? 0 : 1;
    }
}
