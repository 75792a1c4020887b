package dev.paceproof.cli.setup;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Writes a starter file for `compare`, and beside it a JSON Schema for editors.",
        footer = "%nExample:%n  paceproof init my-change.yaml")
public final class InitCommand implements Callable<Integer> {
    private static final String SCHEMA = "paceproof.schema.json";

    private final Context context;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            defaultValue = "paceproof.yaml",
            description = "Default: paceproof.yaml.")
    private Path file;

    public InitCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        if (Files.exists(file)) {
            throw new InputException(
                    file + " already exists, and is left as it is. Name another file: paceproof init FILE.");
        }
        if (file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            throw new InputException("The starter file is YAML, for its comments. Name a file that ends in .yaml.");
        }
        ReportFiles.write(file, Resources.text("starter.yaml"));
        if (!Files.exists(file.resolveSibling(SCHEMA))) {
            ReportFiles.write(file.resolveSibling(SCHEMA), Resources.text("/schema/compare.schema.json"));
        }
        context.out()
                .println("Wrote " + file + ". Put your engine and your change in it, then run:\n  paceproof compare "
                        + ShellWords.quote(file.toString()) + " --dry-run");
        return 0;
    }
}
