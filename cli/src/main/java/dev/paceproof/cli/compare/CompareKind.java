package dev.paceproof.cli.compare;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.TrialFiles;
import dev.paceproof.report.compare.ComparePage;
import dev.paceproof.report.page.Page;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A comparison, as the commands on past runs see it. */
public final class CompareKind implements RunKind {
    @Override
    public String name() {
        return TrialFiles.KIND;
    }

    @Override
    public Object recompute(RunFolder folder) {
        return judge(folder).result();
    }

    @Override
    public Page page(RunFolder folder) {
        return page(folder, judge(folder));
    }

    static Page page(RunFolder folder, Judgement judgement) {
        return ComparePage.of(judgement, folder.header(), folder.seals().digest());
    }

    @Override
    public String outcome(JsonNode result) {
        String verdict = result.path("verdict").asString("unknown");
        JsonNode speedup = result.path("speedup");
        boolean counts = speedup.isNumber() && !Set.of("incorrect", "invalid").contains(verdict);
        return verdict
                + (counts ? ", " + Format.times(speedup.doubleValue()) : "")
                + (result.path("simulated").asBoolean(false) ? " (simulated)" : "");
    }

    private static Judgement judge(RunFolder folder) {
        return Judgement.of(new TrialFiles(folder).read());
    }
}
