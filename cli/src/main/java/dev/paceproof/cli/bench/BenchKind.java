package dev.paceproof.cli.bench;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.bench.BenchRecording;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.bench.BenchResult;
import dev.paceproof.judge.bench.BenchTally;
import dev.paceproof.report.bench.BenchPage;
import dev.paceproof.report.page.Page;
import tools.jackson.databind.JsonNode;

/** A bench, as {@code report}, {@code verify} and {@code runs} see it. */
public final class BenchKind implements RunKind {
    @Override
    public String name() {
        return BenchRecording.KIND;
    }

    @Override
    public Object recompute(RunFolder folder) {
        return BenchTally.recompute(new BenchEvidence(folder)).result();
    }

    @Override
    public Page page(RunFolder folder) {
        return BenchPage.of(BenchTally.recompute(new BenchEvidence(folder)));
    }

    @Override
    public String outcome(JsonNode result) {
        long failed = result.path("requests").path("failed").asLong(0);
        String failures = failed > 0 ? ", " + Format.count(failed) + " failed" : "";
        if (result.path("requests").path("completed").asLong(0) == 0) {
            return "no request completed";
        }
        return result.path("points").isEmpty()
                ? Format.number(result.path("output_tokens_per_s").asDouble(0)) + " tokens/s" + failures
                : Format.counted(result.path("points").size(), "load") + failures;
    }

    @Override
    public int exitStatus(JsonNode result) {
        return Json.MAPPER.treeToValue(result, BenchResult.class).everyRequestCompleted() ? 0 : 1;
    }
}
