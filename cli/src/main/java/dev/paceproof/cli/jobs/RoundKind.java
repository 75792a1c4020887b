package dev.paceproof.cli.jobs;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.round.RoundJudgement;
import dev.paceproof.judge.round.RoundResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.round.RoundPage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A campaign's round, as the commands on past runs see it. */
final class RoundKind implements JobKind {
    @Override
    public String name() {
        return Job.ROUND.kind();
    }

    @Override
    public Object recompute(RunFolder folder) {
        return new RoundJudgement(new TrialFiles(folder).read()).result();
    }

    @Override
    public Page page(TrialEvidence evidence, @Nullable String digest) {
        return RoundPage.of(new RoundJudgement(evidence).result(), evidence.header(), digest);
    }

    @Override
    public String outcome(JsonNode result) {
        return result.path("outcome").asString("unknown") + ", with "
                + Optional.ofNullable(result.path("leader").stringValue(null))
                        .map(id -> id + " in the lead")
                        .orElse("no leader");
    }

    @Override
    public int exitStatus(JsonNode result) {
        return result.path("outcome").asString("").equals(Json.word(RoundResult.Outcome.SCORED))
                ? 0
                : Verdict.INVALID.exitStatus();
    }
}
