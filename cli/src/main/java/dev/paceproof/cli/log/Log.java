package dev.paceproof.cli.log;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The process's log. Starting it only notes where it goes: Logback is loaded when something first asks for a logger,
 * and the file is made by the first entry. Until it is started, as in tests, nothing is logged.
 */
public final class Log {
    private static final String LEVEL = "PACEPROOF_LOG";
    private static final List<String> LEVELS = List.of("error", "warn", "info", "debug");

    /** @param console also gets Paceproof's own entries, in a service */
    record Settings(LogFile file, String level, @Nullable PrintStream console) {}

    private static final List<Secrets> SECRETS = new CopyOnWriteArrayList<>();
    private static volatile List<String> arguments = List.of();
    private static volatile @Nullable Settings settings;

    private Log() {}

    public static void start(Context context, List<String> commandLine) {
        String command = commandLine.isEmpty() ? "" : commandLine.getFirst();

        if (command.equals("simulate") || commandLine.contains("--help") || commandLine.contains("-h")) {
            // The bridge makes the JDK set up its logging eagerly, and these starts are timed.
            return;
        }
        String level = context.environment().getOrDefault(LEVEL, "").strip().toLowerCase(Locale.ROOT);
        if (!level.isEmpty() && !LEVELS.contains(level)) {
            throw new InputException(LEVEL + " must be one of " + String.join(", ", LEVELS) + ".");
        }
        arguments = commandLine;
        settings = new Settings(
                LogFile.in(context.home()),
                level.isEmpty() ? "info" : level,
                command.equals("serve") || command.equals("worker") ? context.err() : null);
        System.setProperty("java.util.logging.config.class", JulBridge.class.getName());
        Thread.setDefaultUncaughtExceptionHandler(new Uncaught());
    }

    static @Nullable Settings settings() {
        return settings;
    }

    /** Adds to the secrets of the command line and the environment, which are always kept out. */
    public static void conceal(Secrets secrets) {
        SECRETS.add(secrets);
    }

    /** Removes every secret that this process knows by its value, and any other that shows by its name or shape. */
    public static String scrub(String text) {
        return scrub(text, System.getenv());
    }

    static String scrub(String text, Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        // It is a user name, often an ordinary word such as "server". Amazon's own IDs are still masked by their shape.
        variables.remove("AWS_ACCESS_KEY_ID");
        String scrubbed = Secrets.ofProcess(arguments, variables).scrub(text);
        for (Secrets secrets : SECRETS) {
            scrubbed = secrets.scrub(scrubbed);
        }
        return Secrets.maskText(scrubbed);
    }

    /**
     * Keeps the stack trace of a failure that ends the command, and tells the user where it is. This needs no Logback,
     * for which there may be no memory. The trace is printed when the log cannot take it, as on a full disk.
     */
    public static void keepTrace(Context context, Throwable failure) {
        LogFile file = LogFile.in(context.home());
        Settings started = settings;
        boolean print =
                context.environment().containsKey("PACEPROOF_DEBUG") || (started != null && started.console() != null);
        try {
            file.append(new LogEntry(
                            context.clock().instant(),
                            "ERROR",
                            Thread.currentThread().getName(),
                            "Paceproof",
                            "The command failed.",
                            failure)
                    .text(Log::scrub));
            context.say("The stack trace is in " + file.path() + ".");
        } catch (IOException e) {
            context.say(file.path() + " cannot be written, so the stack trace follows.");
            print = true;
        }
        if (print) {
            context.err().print(LogEntry.trace(failure, Log::scrub));
        }
    }

    private static final class Uncaught implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable failure) {
            LoggerFactory.getLogger(Log.class).error("A thread failed.", failure);
        }
    }
}
