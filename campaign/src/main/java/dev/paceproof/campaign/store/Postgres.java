package dev.paceproof.campaign.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Value;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** Where a PostgreSQL database is, and the login for it. Its text form has no password. */
public final class Postgres {
    private static final Pattern URL = Pattern.compile(
            "(?i)(?:jdbc:)?postgres(?:ql)?://(?:([^:@/?]*)(?::([^/?]*))?@)?([^@/?]+/[^?]+)(?:\\?(.*))?");
    private static final int CONNECTIONS = 10;
    private static final int CONNECT_WAIT_S = 5;

    /** So that a host that vanishes does not hold a stage for ever. */
    private static final int ANSWER_WAIT_S = 120;

    private final PGSimpleDataSource source = new PGSimpleDataSource();
    private final String place;

    /** Reads the URL of {@code psql} or of JDBC. The password is for a URL that has none. No error repeats the URL. */
    public Postgres(Value url, @Nullable String password) {
        Matcher parts = URL.matcher(url.text().strip());
        try {
            if (!parts.matches()) {
                throw new IllegalArgumentException();
            }
            place = parts.group(3);
            String jdbc = "jdbc:postgresql://" + place + (parts.group(4) == null ? "" : "?" + parts.group(4));
            // The driver would log the URL, with its password, if it could not read it.
            java.util.logging.Logger.getLogger("org.postgresql").setLevel(java.util.logging.Level.OFF);
            if (Driver.parseURL(jdbc, new Properties()) == null) {
                throw new IllegalArgumentException();
            }
            source.setConnectTimeout(CONNECT_WAIT_S);
            source.setSocketTimeout(ANSWER_WAIT_S);
            source.setApplicationName("paceproof");
            source.setUrl(jdbc);
            Optional.ofNullable(parts.group(1)).map(Postgres::decoded).ifPresent(source::setUser);
            Optional.ofNullable(parts.group(2))
                    .map(Postgres::decoded)
                    .or(() -> Optional.ofNullable(source.getPassword()))
                    .or(() -> Optional.ofNullable(password))
                    .ifPresent(source::setPassword);
        } catch (IllegalArgumentException _) {
            throw url.error(
                    "must be postgresql://USER@HOST:PORT/DATABASE. Put the password in PGPASSWORD, or percent-encode it in the URL.");
        }
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    HikariDataSource connect() {
        HikariConfig settings = new HikariConfig();
        settings.setDataSource(source);
        settings.setMaximumPoolSize(CONNECTIONS);
        settings.setMinimumIdle(1);
        settings.setConnectionTimeout(CONNECT_WAIT_S * 1000L);
        try {
            return new HikariDataSource(settings);
        } catch (RuntimeException e) {
            throw new InputException(
                    this + " cannot be reached: "
                            + requireNonNullElse(e.getCause(), e).getMessage() + " Check --database and PGPASSWORD.",
                    e);
        }
    }

    /** The states are those of a lost connection, a server that is short of something, and one that is stopping. */
    static boolean isAway(@Nullable Throwable problem) {
        return problem != null
                && (problem instanceof SQLTransientConnectionException
                        || (problem instanceof SQLException refusal
                                && String.valueOf(refusal.getSQLState()).matches("(08|53|57P).*"))
                        || isAway(problem.getCause())
                        || Stream.of(problem.getSuppressed()).anyMatch(Postgres::isAway));
    }

    @Override
    public String toString() {
        return "The database at " + place;
    }
}
