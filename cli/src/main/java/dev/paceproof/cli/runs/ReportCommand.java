package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.report.page.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Shows a run's result, and writes report.md and report.html into its folder.",
        footer = "%nExample:%n  paceproof report ./evidence --markdown - | gh pr comment --body-file -")
public final class ReportCommand implements Callable<Integer> {

    private final Context context;

    @Parameters(paramLabel = "DIR", description = "The run's folder, or its id.")
    private Path run;

    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            description = "Write only the Markdown, here; - is standard output.")
    private @Nullable Path markdown;

    @Option(names = "--html", paramLabel = "FILE", description = "Write only the HTML, here; - is standard output.")
    private @Nullable Path html;

    @Option(names = "--junit", paramLabel = "FILE", description = "Write only JUnit XML, here; - is standard output.")
    private @Nullable Path junit;

    @Option(names = "--json", description = "Print the recomputed result as JSON.")
    private boolean json;

    public ReportCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        ReportTargets targets = new ReportTargets(context, markdown, html, junit, json);
        RunFolder folder = context.runs().find(run);
        List<String> problems = folder.seals().problems();
        if (!problems.isEmpty()) {
            // A report is shared as proof, so none is made from evidence that was changed.
            throw new InputException(folder.root() + " cannot be reported: " + problems.getFirst()
                    + " `paceproof verify` lists every problem.");
        }
        RunKind.Judged judged = RunKind.judge(folder);
        Page page = RunKind.page(folder, context.runs(), judged);
        if (Files.isWritable(folder.root())) {
            ReportFiles.attach(page, folder.root());
        }
        targets.orInto(folder).deliver(folder, judged.result(), page, judged.result());
        return 0;
    }
}
