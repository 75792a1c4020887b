package dev.paceproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/** Connects the commands to the real process. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Map<String, String> environment = System.getenv();
        // UTF-8 whatever the locale: under LANG=C, JSON results would otherwise lose their text to question marks.
        Context context = new Context(
                new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                onTerminal() && !"dumb".equals(environment.get("TERM")),
                environment,
                Home.fromEnvironment(),
                InstantSource.system());
        if (arguments.length == 1 && List.of("--help", "-h").contains(arguments[0])) {
            context.out().print(CommandList.of(context).help());
            return;
        }
        try {
            Log.start(context, List.of(arguments));
        } catch (InputException e) {
            System.exit(Paceproof.failed(context, e));
        }
        System.exit(Paceproof.run(context, arguments));
    }

    // JDK 25 went back to giving no console where there is no terminal.
    @SuppressWarnings("SystemConsoleNull")
    private static boolean onTerminal() {
        java.io.Console console = System.console();
        return console != null && console.isTerminal();
    }
}
