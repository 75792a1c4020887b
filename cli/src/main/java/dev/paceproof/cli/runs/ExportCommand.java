package dev.paceproof.cli.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.report.rows.Rows;
import dev.paceproof.report.rows.TrialRows;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Prints a run's pairs or its timed requests as CSV, a row each.",
        footer = "%nExample:%n  paceproof export ./evidence requests > requests.csv")
public final class ExportCommand implements Callable<Integer> {
    private enum Table {
        PAIRS,
        REQUESTS
    }

    private final Context context;

    @Parameters(
            index = "0",
            paramLabel = "DIR",
            description = "The run's folder or id, or a round's downloaded ZIP file.")
    private Path run;

    @Parameters(
            index = "1",
            paramLabel = "pairs|requests",
            description = "Which table. A pair is one launch of each side, on the same prompts.")
    private Table table;

    @Option(names = "--json", description = "Print one JSON object a line, in place of CSV.")
    private boolean json;

    public ExportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        return StoredRun.with(context, run, this::export);
    }

    private int export(RunFolder folder) {
        folder.seals().problems().stream().findFirst().ifPresent(problem -> {
            throw new InputException(
                    folder.root() + " cannot be exported: " + problem + " `paceproof verify` lists every problem.");
        });
        Rows<?> rows = rows(folder);
        PrintWriter out = new PrintWriter(context.out(), false, UTF_8);
        if (json) {
            rows.writeJsonLines(out);
        } else {
            rows.writeCsv(out);
        }
        out.flush();
        return 0;
    }

    private Rows<?> rows(RunFolder folder) {
        if (RunKind.of(folder) == RunKind.BENCH) {
            if (table == Table.PAIRS) {
                throw new InputException("A bench has one server, and so no pairs. Export its requests.");
            }
            return TrialRows.requests(new BenchEvidence(folder));
        }
        TrialEvidence evidence = new TrialFiles(folder).read();
        return table == Table.PAIRS ? TrialRows.pairs(evidence) : TrialRows.requests(evidence);
    }
}
