package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.AddedFiles;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.report.junit.JunitXml;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.MarkdownRenderer;
import dev.paceproof.report.page.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a command's flags name for its reports. Null writes none, and {@code -} is standard output. */
record ReportTargets(
        Context context,
        @Nullable Path markdown,
        @Nullable Path html,
        @Nullable Path junit,
        boolean json) {
    private static final Path STANDARD_OUTPUT = Path.of("-");

    ReportTargets {
        if (json && Stream.of(markdown, html, junit).anyMatch(STANDARD_OUTPUT::equals)) {
            throw new InputException("--json and - both want standard output. Name a file for the report.");
        }
    }

    /** With none named, the run's own two reports. */
    ReportTargets orInto(RunFolder folder) {
        return named().isEmpty()
                ? new ReportTargets(
                        context,
                        folder.root().resolve(ReportFiles.MARKDOWN),
                        folder.root().resolve(ReportFiles.HTML),
                        null,
                        json)
                : this;
    }

    void requireOutside(RunFolder folder) {
        for (Path file : named()) {
            if (!file.equals(STANDARD_OUTPUT)
                    && real(file.toAbsolutePath().normalize()).startsWith(real(folder.root()))) {
                throw new InputException(file
                        + " is in the run's folder, which holds only the run's own result. Name a place outside it.");
            }
        }
    }

    /** Shows the result, unless a report takes standard output, and writes each report. */
    void deliver(RunFolder folder, Object asJson, Page page, RunResult result) {
        if (!named().contains(STANDARD_OUTPUT)) {
            context.show(json, asJson, () -> page);
        }
        write(folder, markdown, () -> MarkdownRenderer.render(page));
        write(folder, html, () -> HtmlRenderer.render(page));
        write(folder, junit, () -> JunitXml.render(page, result));
    }

    private List<Path> named() {
        return Stream.of(markdown, html, junit).filter(Objects::nonNull).toList();
    }

    /** With the links followed in as much of the path as exists. */
    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path.getParent() == null ? path : real(path.getParent()).resolve(path.getFileName());
        }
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
