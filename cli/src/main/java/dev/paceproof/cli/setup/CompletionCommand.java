package dev.paceproof.cli.setup;

import dev.paceproof.cli.options.Context;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.text.Format;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Prints the script that completes commands and flags in bash and zsh.",
        footer = "%nExample, for ~/.bashrc or ~/.zshrc:%n  source <(paceproof completion)")
public final class CompletionCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "One script serves both.")
    private @Nullable String shell;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    public CompletionCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        if (shell != null && !shell.matches("(?i)bash|zsh")) {
            throw new InputException("There is no completion for " + Format.quoted(shell) + ". Name bash or zsh.");
        }
        context.out().print(AutoComplete.bash("paceproof", command.root().commandLine()));
        return 0;
    }
}
