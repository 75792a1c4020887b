package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.AddedFiles;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.report.junit.JunitXml;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.MarkdownRenderer;
import dev.paceproof.report.page.Page;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Shows a run's result, and writes report.md and report.html into its folder.",
        footer = "%nExample:%n  paceproof report ./evidence --markdown - | gh pr comment --body-file -")
public final class ReportCommand implements Callable<Integer> {
    private static final Path STANDARD_OUTPUT = Path.of("-");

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
        boolean piped = Stream.of(markdown, html, junit).anyMatch(STANDARD_OUTPUT::equals);
        if (piped && json) {
            throw new InputException("--json and - both want standard output. Name a file for the report.");
        }
        RunFolder folder = context.runs().find(run);
        List<String> problems = folder.seals().problems();
        if (!problems.isEmpty()) {
            // A report is shared as proof, so none is made from evidence that was changed.
            throw new InputException(folder.root() + " cannot be reported: " + problems.getFirst()
                    + " `paceproof verify` lists every problem.");
        }
        RunKind.Judged judged = RunKind.judge(folder);
        Page page = judged.page().get();
        if (!piped) {
            context.show(json, judged.result(), () -> page);
        }
        boolean both = markdown == null && html == null && junit == null;
        write(
                folder,
                both ? folder.root().resolve(ReportFiles.MARKDOWN) : markdown,
                () -> MarkdownRenderer.render(page));
        write(folder, both ? folder.root().resolve(ReportFiles.HTML) : html, () -> HtmlRenderer.render(page));
        write(folder, junit, () -> JunitXml.render(page, judged.result()));
        return 0;
    }

    private void write(RunFolder folder, @Nullable Path file, Supplier<String> text) {
        if (STANDARD_OUTPUT.equals(file)) {
            context.out().print(text.get());
        } else if (file != null) {
            ReportFiles.write(file, text.get());
            context.say("Wrote " + file);
            AddedFiles.warnIfInside(context, folder, file);
        }
    }
}
