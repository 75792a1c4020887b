package dev.paceproof.cli.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.io.IOException;

/** Logback finds this as a service, which spares it the search for an XML file and its parser. */
public final class LogbackSetup extends ContextAwareBase implements Configurator {
    private static final String OWN_LOGGERS = "dev.paceproof";

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        Log.Settings settings = Log.settings();
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        if (settings == null) {
            root.setLevel(Level.OFF);
        } else {
            Level level = Level.toLevel(settings.level());
            loggers.getLogger(OWN_LOGGERS).setLevel(level);
            // Libraries never log at debug level, where they print whole requests with their credentials.
            root.setLevel(
                    switch (level.toInt()) {
                        case Level.DEBUG_INT -> Level.INFO;
                        case Level.ERROR_INT -> Level.ERROR;
                        default -> Level.WARN;
                    });
            Appender appender = new Appender(settings);
            appender.setContext(loggers);
            appender.start();
            root.addAppender(appender);
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class Appender extends AppenderBase<ILoggingEvent> {
        private final Log.Settings settings;

        Appender(Log.Settings settings) {
            this.settings = settings;
        }

        @Override
        protected void append(ILoggingEvent event) {
            String text = new LogEntry(
                            event.getInstant(),
                            event.getLevel().toString(),
                            event.getThreadName(),
                            event.getLoggerName(),
                            String.valueOf(event.getFormattedMessage()),
                            event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null)
                    .text(Log::scrub);
            if (settings.console() != null && event.getLoggerName().startsWith(OWN_LOGGERS)) {
                settings.console().print(text);
            }
            try {
                settings.file().append(text);
            } catch (IOException e) {
                // No work stops for its log, and the next entry tries again.
                addError("The log cannot be written.", e);
            }
        }
    }
}
