package dev.paceproof.cli.check;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.judge.check.CheckJudgement;
import dev.paceproof.judge.verdict.CheckResult;
import dev.paceproof.report.check.CheckPage;
import dev.paceproof.report.page.Page;
import dev.paceproof.trial.check.ServerCheck;
import tools.jackson.databind.JsonNode;

/** A check, as the commands on past runs see it. */
public final class CheckKind implements RunKind {
    @Override
    public String name() {
        return CheckJudgement.KIND;
    }

    @Override
    public Object recompute(RunFolder folder) {
        return ServerCheck.judge(folder);
    }

    @Override
    public Page page(RunFolder folder) {
        return page(folder, ServerCheck.judge(folder));
    }

    static Page page(RunFolder folder, CheckResult result) {
        return CheckPage.of(result, folder.header(), folder.seals().digest());
    }

    @Override
    public String outcome(JsonNode result) {
        return (result.path("passed").asBoolean(false) ? "passed" : "failed")
                + (result.path("simulated").asBoolean(false) ? " (simulated)" : "");
    }

    @Override
    public int exitStatus(JsonNode result) {
        return result.path("passed").asBoolean(false) ? 0 : 3;
    }
}
