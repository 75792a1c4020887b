package dev.paceproof.campaign.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.Lead;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.judge.result.RoundResult;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.argument.Arguments;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import tools.jackson.databind.JsonNode;

/** The campaigns' database. Safe for several threads. Any call may throw {@link Unavailable}. */
public final class Database implements AutoCloseable {
    private static final List<Class<?>> AS_JSON = List.of(
            JsonNode.class,
            CampaignRules.class,
            Ceilings.class,
            Commitment.class,
            RoundResult.Standing.class,
            Campaign.Weights.class,
            Round.Mix.class);
    private static final int BUSY_WAIT_MS = 60_000;

    /** Any number would do, so long as every release uses the same. */
    private static final long WRITERS_LOCK = 0x7061636570726f66L;

    private final Jdbi jdbi;
    private final InstantSource clock;

    private final Runnable closing;
    private final Consumer<Handle> takeTurn;

    private Database(Jdbi jdbi, InstantSource clock, Consumer<Handle> takeTurn, Runnable closing) {
        this.takeTurn = takeTurn;
        this.closing = closing;
        this.jdbi = jdbi;
        this.clock = clock;
        jdbi.registerColumnMapper(
                Instant.class,
                (row, column, _) -> row.getObject(column) == null ? null : Instant.ofEpochMilli(row.getLong(column)));
        for (Class<?> type : AS_JSON) {
            jdbi.registerColumnMapper(
                    type,
                    (row, column, _) ->
                            row.getString(column) == null ? null : Json.MAPPER.readValue(row.getString(column), type));
        }
        // Otherwise Jdbi's own way to bind a time or a text would go before ours.
        jdbi.configure(Arguments.class, settings -> settings.setPreparedArgumentsEnabled(false));
        // A failed statement's arguments would reach the log, and can be a running round's seed.
        jdbi.configure(
                StatementExceptions.class,
                settings -> settings.setMessageRendering(StatementExceptions.MessageRendering.NONE));
        jdbi.registerArgument((ArgumentFactory) (_, value, _) -> argument(value));
        Stream.of(Campaign.class, Submission.class, Event.class, RoundRow.class, Lead.class)
                .forEach(type -> jdbi.registerRowMapper(ConstructorMapper.factory(type)));
    }

    private static Optional<Argument> argument(@Nullable Object value) {
        if (value instanceof String text) {
            // PostgreSQL refuses a zero character, which a log's end or a request's path can hold.
            return Optional.of((position, statement, _) -> statement.setString(position, text.replace('\0', '\uFFFD')));
        }
        if (value instanceof Instant time) {
            return Optional.of((position, statement, _) -> statement.setLong(position, time.toEpochMilli()));
        }
        return AS_JSON.stream().anyMatch(type -> type.isInstance(value))
                ? Optional.of((position, statement, _) ->
                        statement.setString(position, Json.MAPPER.writeValueAsString(value)))
                : Optional.empty();
    }

    /** Creates the file, or brings it up to this release. */
    public static Database sqlite(Path file, InstantSource clock) {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        settings.setBusyTimeout(BUSY_WAIT_MS);
        settings.enforceForeignKeys(true);
        SQLiteDataSource source = new SQLiteDataSource(settings);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        migrate(source, file.toString());
        Jdbi jdbi = Jdbi.create(source);
        // SQLite folds its log into the file whenever its last connection closes, which this one puts off.
        Handle anchor = jdbi.open();
        return new Database(jdbi, clock, _ -> {}, anchor::close);
    }

    /** Creates the tables, or brings them up to this release. */
    public static Database postgres(Postgres address, InstantSource clock) {
        HikariDataSource pool = address.connect();
        try {
            migrate(pool, address.toString());
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
        return new Database(
                Jdbi.create(pool),
                clock,
                handle -> handle.execute("SELECT pg_advisory_xact_lock(" + WRITERS_LOCK + ")"),
                pool::close);
    }

    private static void migrate(DataSource source, String name) {
        try {
            Flyway.configure()
                    .dataSource(source)
                    .locations("classpath:dev/paceproof/campaign/store")
                    .ignoreMigrationPatterns(new String[0])
                    .loggers("slf4j")
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new InputException(
                    name
                            + " cannot be opened: it is damaged, it holds another program's tables, or a later release wrote it. "
                            + e.getMessage(),
                    e);
        }
    }

    public Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }

    public <T> T read(Function<Tables, T> query) {
        return onHandle(handle -> query.apply(Tables.on(handle, now())));
    }

    /** One transaction, and only one at a time. */
    public <T> T write(Function<Tables, T> change) {
        return inTurn(handle -> change.apply(Tables.on(handle, now())));
    }

    public void change(Consumer<Tables> change) {
        write(tables -> {
            change.accept(tables);
            return true;
        });
    }

    <T> T inTurn(Function<Handle, T> change) {
        return onHandle(outer -> outer.inTransaction(handle -> {
            takeTurn.accept(handle);
            return change.apply(handle);
        }));
    }

    <T> T onHandle(Function<Handle, T> work) {
        try {
            return jdbi.withHandle(work::apply);
        } catch (JdbiException e) {
            if (Postgres.isAway(e)) {
                throw new Unavailable("The database", e);
            }
            throw e;
        }
    }

    /** Sixteen hex digits that nobody can guess. */
    public static String newId() {
        return HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    }

    @Override
    public void close() {
        closing.run();
    }

    private static Jdbi asItIs(Path file) {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setBusyTimeout(BUSY_WAIT_MS);
        return Jdbi.create("jdbc:sqlite:" + file.toUri(), settings.toProperties());
    }

    /** Copies an SQLite database that may be in use, as it was at one moment, and migrates neither. */
    public static void snapshot(Path file, Path copy) {
        asItIs(file).useHandle(handle -> handle.execute("VACUUM INTO ?", copy.toString()));
    }

    /** Each submission's image and each manifest's hash, of the campaigns that are open or have an unsettled submission. */
    public static List<String> imagesAndManifestsInUse(Path file) {
        return asItIs(file)
                .withHandle(handle -> handle.select("""
            WITH live AS (SELECT * FROM campaigns
                WHERE state = 'OPEN' OR id IN (SELECT campaign_id FROM submissions WHERE settled_at IS NULL))
            SELECT manifest_hash FROM live WHERE manifest_hash IS NOT NULL
            UNION SELECT image FROM submissions WHERE image IS NOT NULL AND campaign_id IN (SELECT id FROM live)
            """).mapTo(String.class).list());
    }
}
