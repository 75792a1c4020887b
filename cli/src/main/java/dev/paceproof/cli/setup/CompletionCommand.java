package dev.paceproof.cli.setup;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Prints the script that completes commands and flags in bash and zsh.",
        footer = "%nExample, for ~/.bashrc or ~/.zshrc:%n  source <(paceproof completion)")
public final class CompletionCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "One script serves both.")
    private @Nullable String shell;

    @Option(names = "--help-pages", hidden = true)
    private @Nullable Path helpPages;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    public CompletionCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (shell != null && !shell.matches("(?i)bash|zsh")) {
            throw new InputException("There is no completion for " + Format.quoted(shell) + ". Name bash or zsh.");
        }
        context.out().print(AutoComplete.bash("paceproof", command.root().commandLine()));
        if (helpPages != null) {
            writeHelp(command.root().commandLine(), Files.createDirectories(helpPages));
        }
        return 0;
    }

    /** For the launcher, which shows these files: picocli needs a third of a second to render one. */
    private static void writeHelp(CommandLine line, Path folder) throws IOException {
        Files.writeString(
                folder.resolve(line.getCommandSpec().qualifiedName()), line.getUsageMessage(CommandLine.Help.Ansi.OFF));
        for (CommandLine each : line.getSubcommands().values()) {
            writeHelp(each, folder);
        }
    }
}
