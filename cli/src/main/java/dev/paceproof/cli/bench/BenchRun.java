package dev.paceproof.cli.bench;

import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.bench.BenchRecording;
import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.bench.BenchTally;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.report.bench.BenchCsv;
import dev.paceproof.report.bench.BenchPage;
import dev.paceproof.spec.read.BenchSpecReader;
import dev.paceproof.trial.bench.Bench;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code bench} and its vLLM front do alike, once their flags have become a spec. */
final class BenchRun {

    private BenchRun() {}

    /** @param startTimeout how long to wait for a server that is not up */
    static BenchOutcome run(Context context, BenchSpecReader.Read read, @Nullable Path out, Duration startTimeout)
            throws IOException, InterruptedException {
        BenchSpec spec = read.spec();
        Log.conceal(Secrets.of(List.of(), spec.workload()));
        Planner.check(spec.workload());
        if (out != null) {
            RunFolder.requireUnused(out);
        }
        RunHeader header = RunHeader.start(
                BenchRecording.KIND,
                BenchTally.VERSION,
                spec.name(),
                read.seed(),
                Hosts.describe(),
                Context.version(),
                context.clock());
        BenchOutcome findings;
        try (StatusLine status = new StatusLine(context)) {
            Supplier<RunFolder> newFolder = () -> context.runs().create(out, header, spec.masked());
            findings =
                    Bench.run(spec, header.seed(), startTimeout, newFolder, new BenchProgress(status, context.clock()));
        }
        Path folder = Path.of(findings.result().runDir());
        ReportFiles.write(BenchPage.of(findings), folder);
        OutputFile.write(
                folder.resolve(RunFolder.CSV_REPORT), false, csv -> BenchCsv.writeLoads(findings.result(), csv));
        return findings;
    }

    static BenchEvidence evidence(BenchResult result) {
        return new BenchEvidence(folder(result));
    }

    static RunFolder folder(BenchResult result) {
        return RunFolder.open(Path.of(result.runDir()));
    }

    /**
     * Says where the evidence is, and gives the exit status.
     *
     * @param sayProblems whether standard output held no errors and warnings for a person to read
     */
    static int conclude(Context context, BenchResult result, boolean sayProblems) {
        if (sayProblems) {
            result.figures().errors().forEach(error -> context.say("error: " + error.message()));
            result.figures().warnings().forEach(warning -> context.say("warning: " + warning));
        }
        context.say("\nEvidence and report: " + Path.of(result.runDir(), ReportFiles.HTML));
        return result.everyRequestCompleted() ? 0 : 1;
    }
}
