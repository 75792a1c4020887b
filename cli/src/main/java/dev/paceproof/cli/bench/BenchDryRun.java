package dev.paceproof.cli.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.WorkloadPreview;
import dev.paceproof.evidence.bench.BenchRecording;
import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.load.workload.LoadSample;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.read.BenchSpecReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a bench would send. The server is not contacted. */
record BenchDryRun(
        int format, String kind, @Nullable String runDir, boolean dryRun, BenchSpec spec, LoadSample.Preview workload) {
    static int show(Context context, BenchSpecReader.Read read, boolean json) {
        BenchSpec spec = read.spec().masked();
        BenchDryRun plan = new BenchDryRun(
                RunHeader.FORMAT,
                BenchRecording.KIND,
                null,
                true,
                spec,
                LoadSample.of(spec.workload(), requireNonNullElse(read.seed(), 0L))
                        .preview());
        context.show(json, plan, plan::page);
        return 0;
    }

    private Page page() {
        List<List<String>> rows = new ArrayList<>(List.of(
                List.of("prompts", requireNonNullElse(spec.workload().prompts().dataset(), "synthetic stories"))));
        rows.addAll(WorkloadPreview.rows(workload));
        List<Part> parts = new ArrayList<>(List.of(new Part.Table(List.of("step", "plan"), rows, false)));
        parts.addAll(WorkloadPreview.parts(workload));
        return new Page(
                spec.name(),
                "dry run",
                Page.Tone.NEUTRAL,
                "This would go to " + spec.url() + ". Nothing was sent.",
                parts,
                List.of());
    }
}
