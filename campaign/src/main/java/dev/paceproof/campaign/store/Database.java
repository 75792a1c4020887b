package dev.paceproof.campaign.store;

import dev.paceproof.core.input.InputException;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.round.RoundResult;
import dev.paceproof.core.spec.CampaignRules;
import dev.paceproof.core.spec.Ceilings;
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
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import tools.jackson.databind.JsonNode;

/** The campaigns' database. Safe for several threads. */
public final class Database implements AutoCloseable {
    private static final List<Class<?>> AS_JSON = List.of(
            JsonNode.class,
            CampaignRules.class,
            Ceilings.class,
            Commitment.class,
            RoundResult.Standing.class,
            Campaign.Weights.class);
    private static final int BUSY_WAIT_MS = 60_000;

    private final Jdbi jdbi;
    private final InstantSource clock;

    /** SQLite folds its log into the file whenever its last connection closes, which this one puts off. */
    private final Handle anchor;

    private Database(Jdbi jdbi, InstantSource clock) {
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
        jdbi.registerArgument((ArgumentFactory) (_, value, _) -> argument(value));
        Stream.of(Campaign.class, Submission.class, Event.class, RoundRow.class, Lead.class)
                .forEach(type -> jdbi.registerRowMapper(ConstructorMapper.factory(type)));
        anchor = jdbi.open();
    }

    private static Optional<Argument> argument(@Nullable Object value) {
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
                    file + " cannot be opened: it is damaged, or a later release wrote it. " + e.getMessage(), e);
        }
        return new Database(Jdbi.create(source), clock);
    }

    public Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }

    public <T> T read(Function<Tables, T> query) {
        return jdbi.withHandle(handle -> query.apply(Tables.on(handle, now())));
    }

    /** One transaction, and only one at a time. */
    public <T> T write(Function<Tables, T> change) {
        return jdbi.inTransaction(handle -> change.apply(Tables.on(handle, now())));
    }

    public void change(Consumer<Tables> change) {
        jdbi.useTransaction(handle -> change.accept(Tables.on(handle, now())));
    }

    /** Sixteen hex digits that nobody can guess. */
    public static String newId() {
        return HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    }

    @Override
    public void close() {
        anchor.close();
    }
}
