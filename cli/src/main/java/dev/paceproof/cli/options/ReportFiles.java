package dev.paceproof.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.report.page.MarkdownRenderer;
import dev.paceproof.report.page.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a run's reports. They derive from the evidence, and are not sealed with it. */
public final class ReportFiles {
    public static final String HTML = RunFolder.HTML_REPORT;
    public static final String MARKDOWN = RunFolder.MARKDOWN_REPORT;

    private ReportFiles() {}

    /** Writes both into a folder. */
    public static void write(Page page, Path folder) {
        write(folder.resolve(HTML), HtmlRenderer.render(page));
        write(folder.resolve(MARKDOWN), MarkdownRenderer.render(page));
        attach(page, folder);
    }

    public static void write(Path file, String text) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.write(file, text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new InputException(
                    "Cannot write " + file + " (" + e.getClass().getSimpleName() + "). Name a writable place.", e);
        }
    }

    public static void attach(Page page, Path folder) {
        page.attachments().stream().findFirst().ifPresent(file -> write(folder.resolve(file.name()), file.content()));
    }
}
